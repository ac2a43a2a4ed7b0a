package io.framemill.internal.plan;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.history.History;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Outcome.Decoded;
import io.framemill.internal.history.Outcome.Edit;
import io.framemill.internal.history.Outcome.Failed;
import io.framemill.internal.history.Outcome.Fresh;
import io.framemill.internal.history.Outcome.Stale;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.input.HeldText;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what one run does of one video: pieces to decode, rows to change, or why neither. */
final class VideoPlanner {
  private final JobSpec job;
  private final ClipReader reader;
  private final VideoRequest video;
  private History history;
  private Fingerprint now = Fingerprint.NONE;
  private @Nullable Survey survey;

  VideoPlanner(JobSpec job, ClipReader reader, VideoRequest video, History history) {
    this.job = job;
    this.reader = reader;
    this.video = video;
    this.history = history;
  }

  /** Takes the video's fingerprint, if that is known already. */
  VideoPlan decide(Locator locator, @Nullable Fingerprint known) throws IOException {
    try {
      locator.requireFound(video);
      now = known == null ? takeFingerprint() : known;
      history = history.withoutEmpty(piece -> !now.givesSameFrames(piece.fingerprint()));
      if (hasChanged()) {
        refuseLosses();
      }
      return hasChanged() && !job.refresh() ? stale(null) : plan();
    } catch (VideoException e) {
      return VideoPlan.withoutPieces(video, afterFailure(video.named(e)));
    }
  }

  /** Returns what it learnt by opening the video, if it had to. */
  Optional<Survey> survey() {
    return Optional.ofNullable(survey);
  }

  /** Keeps new rows from taking the place of another file's, or of text that is only away. */
  private void refuseLosses() throws VideoException, IOException {
    IdClash.refuse(reader, video, now, history);
    for (Decoded rows : history.written()) {
      Fingerprint then = rows.fingerprint();
      if (!now.text().equals(then.text()) && then.heldText() != null) {
        HeldText.parse(then.heldText()).requireSources(video);
      }
    }
  }

  private Fingerprint takeFingerprint() throws VideoException, IOException {
    boolean toRead = !history.isAnsweredBy(lastingFailures().toList());
    return reader.fingerprint(video, history.fingerprint(), toRead);
  }

  private Stream<Failed> lastingFailures() {
    return history.standingFailures().stream()
        .filter(failure -> !failure.reason().mayPass() && !job.retryFailed());
  }

  private boolean hasChanged() {
    return !history.written().stream().map(Outcome::fingerprint).allMatch(now::givesSameRows);
  }

  /** A video that needs no more work, and whose frames have not changed, is not opened. */
  private VideoPlan plan() throws VideoException, IOException {
    List<Decoded> staying = new ArrayList<>(history.written());
    staying.removeIf(rows -> !now.givesSameFrames(rows.fingerprint()));
    // A file that was mended may differ only where its content is not sampled.
    List<Failed> lasting =
        new ArrayList<>(
            lastingFailures().filter(failure -> failure.fingerprint().equals(now)).toList());
    if (staying.size() < history.written().size()
        || history.mayHideEdit(now)
        || !history.isAnsweredBy(lasting)) {
      survey = reader.survey(video, job.format());
      Estimate current = survey.plan();
      staying.removeIf(rows -> !rows.share().belongsTo(current) || cannotBeCompared(rows, current));
      history = history.withoutEmpty(piece -> !piece.share().belongsTo(current));
    }
    if (staying.size() < history.written().size()) {
      // Old rows go only for a piece that succeeds, so those that failed are tried again.
      lasting.clear();
    }
    List<Outcome> outcomes = edits(staying);
    if (!outcomes.isEmpty() && !job.refresh()) {
      return stale(null);
    }
    if (outcomes.isEmpty()) {
      freshMark().ifPresent(outcomes::add);
    }
    lasting.forEach(failure -> outcomes.add(failure.carriedTo(job.run())));
    return survey == null
        ? VideoPlan.withoutPieces(video, outcomes)
        : unlessDamaged(place(missing(survey.plan(), staying, lasting), survey.seams(), outcomes));
  }

  /**
   * Shards are replaced one by one, so damage in one piece would leave a video half old and half
   * new for good. Where there are several, what is to replace old rows is decoded first.
   */
  private VideoPlan unlessDamaged(VideoPlan plan) throws IOException {
    boolean takesSteps =
        plan.edits().count() + (plan.toDeal() == null ? 0 : 1) > 1
            && plan.edits().anyMatch(edit -> edit.change() == Edit.Change.FRAMES);
    // With --gpu, the workers that plan may lack the only decoder.
    if (!takesSteps || job.dryRun() || !job.settings().decoderChain().hasOneUsable()) {
      return plan;
    }
    try {
      for (Piece piece : plan.inPlace().values()) {
        reader.rehearse(piece);
      }
      return plan;
    } catch (VideoException e) {
      return stale(video.named(e).getMessage());
    }
  }

  /** Rows without a checksum cannot show that a new version of such a file has the same bytes. */
  private boolean cannotBeCompared(Decoded rows, Estimate current) {
    return current.hasChecksum()
        && !rows.share().plan().hasChecksum()
        && history.mayHideEdit(rows, now);
  }

  /** Returns what has to happen to the written rows, of which only some may keep their frames. */
  private List<Outcome> edits(List<Decoded> staying) throws VideoException {
    List<Outcome> edits = new ArrayList<>();
    for (Decoded rows : history.written()) {
      if (!staying.contains(rows)) {
        edits.add(edit(Edit.Change.FRAMES, rows));
      } else if (!now.givesSameRows(rows.fingerprint())) {
        video.checkText();
        edits.add(edit(Edit.Change.TEXT, rows));
      }
    }
    return edits;
  }

  private Piece missing(Estimate plan, List<Decoded> staying, List<Failed> lasting) {
    NumberSet missing =
        Stream.concat(
                Stream.concat(staying.stream(), history.empty().stream()).map(Decoded::share),
                lasting.stream()
                    .map(failure -> requireNonNullElse(failure.share(), Share.whole(plan))))
            .map(share -> share.unitsOf(plan))
            .reduce(NumberSet.first(plan.units()), NumberSet::minus);
    return new Piece(video, now, new Share(plan, missing));
  }

  /**
   * New units go into the shard that has the old ones of their numbers, so that one step swaps
   * them. The rest get their shards later.
   */
  private VideoPlan place(Piece missing, Survey.Seams seams, List<Outcome> outcomes) {
    Estimate plan = missing.share().plan();

    Map<String, NumberSet> byShard = new TreeMap<>();
    NumberSet rest = missing.share().units();
    for (Decoded rows : history.written()) {
      // Rows that were picked in one look have no places to go by, so they are swapped whole.
      boolean undivided = rows.share().plan().units() == 1 && plan.guessedClips() != null;
      NumberSet elsewhere =
          rest.minus(undivided ? rows.share().unitsOf(plan) : rows.share().units());
      byShard.merge(rows.shard(), rest.minus(elsewhere), NumberSet::plus);
      rest = elsewhere;
    }
    Map<String, Piece> inPlace = new TreeMap<>();
    byShard.values().removeIf(NumberSet::isEmpty);
    byShard.forEach((shard, units) -> inPlace.put(shard, missing.with(units)));
    return new VideoPlan(
        video, outcomes, rest.isEmpty() ? null : missing.with(rest), seams, inPlace);
  }

  /** Ends a stale mark, and spares the next run from sampling files that were only touched. */
  private Optional<Outcome> freshMark() {
    boolean touched = history.hasDecodedPieces() && !now.equals(history.fingerprint());
    return history.isStale() || touched ? Optional.of(new Fresh(sighting())) : Optional.empty();
  }

  /**
   * Rows are given up only for a sound video that is now too short or dropped, never for a fault.
   */
  private List<Outcome> afterFailure(VideoException cause) {
    Outcome failure = Failed.of(sighting(), null, null, cause);
    Outcome stale = new Stale(sighting(), cause.getMessage());
    boolean unseen = now.equals(Fingerprint.NONE);
    boolean changed = hasChanged() || (!history.written().isEmpty() && history.mayHideEdit(now));
    List<Outcome> outcomes = new ArrayList<>();
    if (changed && job.refresh() && Outcome.Failed.replacesRows(cause.reason())) {
      history.written().forEach(rows -> outcomes.add(edit(Edit.Change.FRAMES, rows)));
      outcomes.add(failure);
      return outcomes;
    }
    if (changed && !(unseen && cause.reason().mayPass())) {
      return List.of(stale);
    }
    if (!unseen) {
      freshMark().filter(any -> !history.mayHideEdit(now)).ifPresent(outcomes::add);
    } else if (history.isStale()) {
      outcomes.add(stale);
    }
    if (!history.isComplete()) {
      outcomes.add(failure);
    }
    return outcomes;
  }

  private VideoPlan stale(@Nullable String cause) {
    return VideoPlan.withoutPieces(video, List.of(new Stale(sighting(), cause)));
  }

  private Sighting sighting() {
    return Sighting.of(job.run(), video, now);
  }

  private Edit edit(Edit.Change change, Decoded rows) {
    return new Edit(sighting(), rows.shard(), rows.share(), change);
  }
}
