package io.framemill.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.Json;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.history.Outcome.Decoded;
import io.framemill.internal.history.Outcome.Edit;
import io.framemill.internal.history.Outcome.Failed;
import io.framemill.internal.history.Outcome.Fresh;
import io.framemill.internal.history.Outcome.Planned;
import io.framemill.internal.history.Outcome.Pruned;
import io.framemill.internal.history.Outcome.Stale;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import io.framemill.spi.Span;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static final Estimate FRAMES = new Estimate("plan", "", 100, 4, 4, 4, false, 4, 0);
  private static final Share FIRST = new Share(FRAMES, NumberSet.parse("0-49"));
  private static final Share SECOND = new Share(FRAMES, NumberSet.parse("50-99"));

  private static Sighting by(String run) {
    return new Sighting(run, "v", "v.mp4", Fingerprint.parse("a.b.c.d.0"));
  }

  /** Returns a section that has a clip for each run of covered frames. */
  private static Decoded decoded(String run, Share share, String covered, Integer... cuts) {
    NumberSet frames = NumberSet.parse(covered);
    NumberSet clips = NumberSet.of(frames.runs().stream().mapToInt(Span::from));
    return new Decoded(
        by(run),
        "shard " + share.units(),
        share,
        new DecodeReport(
            clips,
            Map.of(),
            List.of(cuts),
            clips.size(),
            "ffmpeg",
            null,
            List.of(),
            null,
            null,
            frames,
            0,
            0));
  }

  private static Failed failed(String run, Share share, Reason reason) {
    return new Failed(by(run), "shard", share, reason, "why");
  }

  private static LedgerLine line(Outcome... outcomes) {
    return LedgerLine.of(new History(List.of(outcomes)));
  }

  @Test
  void sectionsAddUpToOneLine() {
    LedgerLine line = line(decoded("1", SECOND, "70-79", 70), decoded("1", FIRST, "0-9,45-54", 45));
    assertThat(line)
        .extracting(
            LedgerLine::status,
            LedgerLine::clips,
            LedgerLine::cuts,
            LedgerLine::coveredFraction,
            LedgerLine::maxGap,
            LedgerLine::numGaps)
        .containsExactly(LedgerLine.Status.OK, 3, List.of(45, 70), 0.3, 35, 3);
  }

  @Test
  void aVideoWhoseSectionsHaveNoClipIsTooShort() {
    LedgerLine line = line(decoded("1", FIRST, "", 20), decoded("1", SECOND, "", 70));
    assertThat(line.status()).isEqualTo(LedgerLine.Status.SKIPPED);
    assertThat(line.reason()).isEqualTo(Reason.TOO_SHORT);
    assertThat(line.message()).contains("each of its 3 shots");
  }

  @Test
  void aPieceThatWasNeverAnsweredStandsAsAFailureThatMayPass() {
    Outcome planned = new Planned(by("1"), "shard", SECOND);
    assertThat(line(decoded("1", FIRST, "0-9"), planned))
        .extracting(LedgerLine::status, LedgerLine::reason)
        .containsExactly(LedgerLine.Status.PARTIAL, Reason.IO);
    assertThat(line(decoded("1", FIRST, "0-9"), planned, decoded("2", SECOND, "")).status())
        .isEqualTo(LedgerLine.Status.OK);
  }

  @Test
  void aPieceThatWillBeRetriedShowsBeforeOneThatWillNot() {
    assertThat(
            line(failed("1", FIRST, Reason.TIMEOUT), failed("1", SECOND, Reason.DAMAGED)).reason())
        .isEqualTo(Reason.TIMEOUT);
  }

  @Test
  void anEditIsStaleUntilItsOwnShardHasChanged() {
    Decoded first = decoded("1", FIRST, "0-9");
    Decoded second = decoded("1", SECOND, "50-59");
    Outcome edit = new Edit(by("2"), second.shard(), SECOND, Edit.Change.TEXT);
    assertThat(line(first, second, edit).status()).isEqualTo(LedgerLine.Status.STALE);
    assertThat(line(first, second.seenAs(by("2")), edit).status()).isEqualTo(LedgerLine.Status.OK);
  }

  @Test
  void aRefreshThatFailsSaysWhetherItHasReplacedSomeRows() {
    Sighting changed = new Sighting("2", "v", "v.mp4", Fingerprint.parse("x.y.c.d.0"));
    Decoded first = decoded("1", FIRST, "0-9");
    Decoded second = decoded("1", SECOND, "50-59");
    Outcome edit = new Edit(changed, second.shard(), SECOND, Edit.Change.FRAMES);
    Outcome failure = new Failed(changed, second.shard(), SECOND, Reason.IO, "why");
    assertThat(line(first, second, edit, failure).message())
        .isEqualTo("why. Its earlier rows stay");
    assertThat(line(first.seenAs(changed), second, edit, failure).message())
        .startsWith("why. Only some of its rows are new");
  }

  @Test
  void aWholeVideoStandsForAllUnitsOfALaterPlanAndAPartOnlyForItsOwn() {
    Estimate undivided = new Estimate("plan", "", 1, 4, 4, 4, false, 4, 0);
    Share counted = new Share(undivided, NumberSet.first(4));
    assertThat(counted.belongsTo(FRAMES)).isTrue();
    assertThat(counted.unitsOf(FRAMES)).hasToString("0-99");
    assertThat(FIRST.belongsTo(undivided)).isFalse();
  }

  @Test
  void everyKindComesBackFromItsJson() throws IOException {
    Receipt all =
        new Receipt(
            List.of(
                new Planned(by("1"), "shard", FIRST),
                decoded("1", FIRST, "0-9"),
                decoded("1", FIRST, ""),
                new Edit(by("1"), "shard", FIRST, Edit.Change.TEXT),
                new Edit(by("1"), "shard", FIRST, Edit.Change.FRAMES),
                failed("1", FIRST, Reason.IO),
                new Failed(by("1"), null, null, Reason.MISSING, "gone"),
                new Stale(by("1"), null),
                new Fresh(by("1")),
                new Pruned(by("1"))));
    assertThat(Json.MAPPER.readValue(Json.bytes(all), Receipt.class)).isEqualTo(all);
    assertThat(Json.MAPPER.valueToTree(all).findValuesAsText("kind"))
        .containsAll(Stream.of(StoredOutcome.Kind.values()).map(String::valueOf).toList());
  }
}
