package io.framemill.internal.plan;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.history.History;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a run does of a film of 2,000 frames, given what earlier ones left. */
class VideoPlannerTest {
  private static final VideoRequest FILM =
      VideoRequest.single("synthetic:black?frames=2000&height=32&width=32", "film");

  private final JobSpec job =
      Flags.parse(
              new RunFlags(),
              List.of(
                  "--input=.",
                  "--dryRun",
                  "--refresh",
                  "--shardMiB=1",
                  "--sampler=shots per_shot=all"))
          .job();
  @AutoClose private final ClipReader reader = new ClipReader(job.settings(), false);
  private final Estimate inSections = reader.survey(FILM, job.format()).plan();

  /** As a release that did not share films wrote it: one unit, and its clips by number. */
  private final Share undivided =
      new Share(
          new Estimate(inSections.digest(), null, 1, 24, 24, inSections.bytes(), false, 1, 0),
          NumberSet.first(24));

  private final Fingerprint now = reader.fingerprint(FILM, Fingerprint.NONE, true);
  private final Fingerprint touched =
      new Fingerprint("older", now.content(), now.range(), now.text(), now.heldText());
  private final Fingerprint replaced =
      new Fingerprint("older", "other", now.range(), now.text(), now.heldText());

  VideoPlannerTest() throws Exception {}

  private Share frames(String ranges) {
    return new Share(inSections, NumberSet.parse(ranges));
  }

  private static Outcome decoded(Fingerprint then, String shard, Share share, int rows) {
    return new Outcome.Decoded(
        Sighting.of("0", FILM, then),
        shard,
        share,
        new DecodeReport(
            NumberSet.first(rows),
            Map.of(),
            List.of(),
            rows,
            "synthetic",
            null,
            List.of(),
            null,
            null,
            NumberSet.NONE,
            0,
            0));
  }

  private VideoPlan plan(Outcome... earlier) throws IOException {
    return new VideoPlanner(job, reader, FILM, new History(List.of(earlier)))
        .decide(new Locator(reader, List.of()), null);
  }

  private static Map<String, String> inPlace(VideoPlan plan) {
    return plan.inPlace().entrySet().stream()
        .collect(toMap(Map.Entry::getKey, piece -> piece.getValue().share().units().toString()));
  }

  @Test
  void onlyFramesThatWereNeitherDecodedNorFoundDamagedAreMissing() throws IOException {
    Outcome damaged =
        new Outcome.Failed(
            Sighting.of("0", FILM, now), "c", frames("1000-1499"), Reason.DAMAGED, "why");
    VideoPlan plan =
        plan(
            decoded(now, "a", frames("0-299"), 3),
            decoded(now, "b", frames("500-999"), 0),
            damaged);
    assertThat(plan.toDeal().share().units()).hasToString("300-499,1500-1999");
    assertThat(plan.failure()).isPresent();
  }

  @Test
  void newFramesTakeThePlaceOfTheOldOnesAndTheRestIsDealt() throws IOException {
    VideoPlan plan =
        plan(
            decoded(replaced, "a", frames("0-999"), 3),
            decoded(replaced, "b", frames("1000-1499"), 3));
    assertThat(inPlace(plan)).isEqualTo(Map.of("a", "0-999", "b", "1000-1499"));
    assertThat(plan.toDeal().share().units()).hasToString("1500-1999");
    assertThat(plan.edits()).hasSize(2);
  }

  @Test
  void aFilmThatWasWrittenUndividedLacksNothing() throws IOException {
    VideoPlan plan = plan(decoded(touched, "a", undivided, 24));
    assertThat(plan.work()).isEmpty();
    assertThat(plan.outcomes()).singleElement().isInstanceOf(Outcome.Fresh.class);
  }

  @Test
  void aFilmThatWasWrittenUndividedIsSwappedInOneStep() throws IOException {
    VideoPlan plan = plan(decoded(replaced, "a", undivided, 24));
    assertThat(inPlace(plan)).isEqualTo(Map.of("a", "0-1999"));
    assertThat(plan.toDeal()).isNull();
  }
}
