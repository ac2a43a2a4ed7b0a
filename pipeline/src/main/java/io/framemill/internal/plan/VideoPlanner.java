package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Reporter;
import io.framemill.internal.clip.ClipReader;
import io.framemill.internal.clip.ClipSet;
import io.framemill.internal.clip.Estimate;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.format.VideoMetadata;
import io.framemill.internal.input.HeldText;
import io.framemill.internal.input.VideoRequest;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what one run records of one video: clips to write, rows to change, or why neither. */
final class VideoPlanner {
  private final JobSpec job;
  private final ClipReader reader;
  private final Reporter reporter;
  private final VideoRequest video;
  private History history;
  private Fingerprint now = Fingerprint.NONE;

  VideoPlanner(
      JobSpec job, ClipReader reader, Reporter reporter, VideoRequest video, History history) {
    this.job = job;
    this.reader = reader;
    this.reporter = reporter;
    this.video = video;
    this.history = history;
  }

  /**
   * Returns the outcomes.
   *
   * @param known the video's fingerprint, if that has been taken already
   */
  List<Outcome> decide(Locator locator, @Nullable Fingerprint known) throws IOException {
    try {
      locator.requireFound(video);
      now = known == null ? takeFingerprint() : known;
      history = history.withoutDropped(piece -> !now.givesSameFrames(piece.fingerprint()));
      if (hasChanged()) {
        refuseLosses();
      }
      return hasChanged() && !job.refresh() ? List.of(outcome(Outcome.Kind.STALE)) : plan();
    } catch (VideoException e) {
      return afterFailure(e);
    }
  }

  /** Keeps new rows from taking the place of another file's, or of text that is only away. */
  private void refuseLosses() throws VideoException, IOException {
    IdClash.refuse(reader, video, now, history);
    for (Outcome rows : history.written()) {
      if (!now.text().equals(rows.fingerprint().text())) {
        Optional<HeldText> recorded = StoredText.recorded(rows);
        if (recorded.isPresent()) {
          recorded.get().requireSources(video);
        } else if (job.refresh()) {
          StoredText.read(job.dataset(), rows)
              .withLikelyFiles(job.input(), video.location())
              .requireSources(video);
        }
      }
    }
  }

  private Fingerprint takeFingerprint() throws VideoException, IOException {
    boolean toRead = !history.isAnsweredBy(lastingFailures().toList());
    return reader.fingerprint(video, history.fingerprint(), toRead);
  }

  private Stream<Outcome> lastingFailures() {
    return history.standingFailures().stream()
        .filter(failure -> !failure.willBeRetried() && !job.retryFailed());
  }

  private boolean hasChanged() {
    return !history.written().stream().map(Outcome::fingerprint).allMatch(now::givesSameRows);
  }

  /** A video that is settled, and whose frames have not changed, is not opened. */
  private List<Outcome> plan() throws VideoException, IOException {
    // A file that was mended may differ only where its content is not sampled.
    List<Outcome> lasting =
        lastingFailures().filter(failure -> failure.fingerprint().equals(now)).toList();
    List<Outcome> staying = new ArrayList<>();
    for (Outcome rows : history.written()) {
      if (hasSameFrames(rows)) {
        staying.add(rows);
      }
    }
    Estimate plan = null;
    if (staying.size() < history.written().size()
        || history.mayHideEdit(now)
        || !history.isAnsweredBy(lasting)) {
      Estimate current = reader.estimate(video, job.format());
      reporter.count(Reporter.Count.BYTES_READ, current.bytesRead());
      staying.removeIf(rows -> !rows.belongsTo(current) || cannotBeCompared(rows, current));
      history = history.withoutDropped(piece -> !piece.belongsTo(current));
      plan = current;
    }
    List<Outcome> outcomes = edits(staying);
    if (!outcomes.isEmpty() && !job.refresh()) {
      return List.of(outcome(Outcome.Kind.STALE));
    }
    if (outcomes.isEmpty()) {
      freshMark().ifPresent(outcomes::add);
    }
    ClipSet missing =
        plan == null ? ClipSet.NONE : ClipSet.first(plan.clips()).minus(history.droppedPieces());
    for (Outcome rows : staying) {
      missing = missing.minus(requireNonNull(rows.clips()));
    }
    for (Outcome failure : lasting) {
      outcomes.add(failure.carriedTo(job.run()));
      missing = missing.minus(requireNonNullElse(failure.clips(), missing));
    }
    if (plan != null) {
      outcomes.addAll(pending(new Piece(video, now, plan, missing)));
    }
    return outcomes;
  }

  /** Rows without a checksum cannot show that a new version of such a file has the same bytes. */
  private boolean cannotBeCompared(Outcome rows, Estimate current) {
    return current.hasChecksum()
        && !requireNonNull(rows.estimate()).hasChecksum()
        && history.mayHideEdit(rows, now);
  }

  private boolean hasSameFrames(Outcome rows) throws VideoException, IOException {
    Fingerprint then = rows.fingerprint();
    if (now.givesSameFrames(then)) {
      return true;
    }
    if (!then.isSingleHash()) {
      return false;
    }
    // A single hash comes out as it was with the old text, if nothing else has changed.
    Optional<VideoMetadata> old = job.dataset().peek(requireNonNull(rows.shard()), video.id());
    return old.isPresent()
        && reader.fingerprint(video.withTextOf(old.get()), then, false).equals(then);
  }

  /** Returns what has to happen to the written rows, of which only some may keep their frames. */
  private List<Outcome> edits(List<Outcome> staying) throws VideoException {
    List<Outcome> edits = new ArrayList<>();
    for (Outcome rows : history.written()) {
      if (!staying.contains(rows)) {
        edits.add(edit(Outcome.Kind.FRAMES_CHANGED, rows));
      } else if (!now.givesSameRows(rows.fingerprint())) {
        video.checkText();

        edits.add(edit(Outcome.Kind.TEXT_CHANGED, rows));
      }
    }
    return edits;
  }

  /**
   * A clip goes into the shard that has the old one of its number, so that one step swaps them. The
   * others get their shards later.
   */
  private List<Outcome> pending(Piece missing) {
    Map<String, Piece> inPlace = new TreeMap<>();
    ClipSet rest = missing.clips();
    for (Outcome rows : history.written()) {
      ClipSet elsewhere = rest.minus(requireNonNull(rows.clips()));
      inPlace.merge(
          requireNonNull(rows.shard()), missing.with(rest.minus(elsewhere)).toStore(), Piece::plus);
      rest = elsewhere;
    }
    List<Outcome> pending =
        new ArrayList<>(List.of(Outcome.pending(job.run(), missing.with(rest), null)));
    inPlace.forEach((shard, piece) -> pending.add(Outcome.pending(job.run(), piece, shard)));
    pending.removeIf(piece -> ClipSet.NONE.equals(piece.clips()));
    return pending;
  }

  /** Ends a stale mark, and spares the next run from sampling files that were only touched. */
  private Optional<Outcome> freshMark() {
    boolean touched = history.hasSettledClips() && !now.equals(history.fingerprint());
    return history.isStale() || touched
        ? Optional.of(outcome(Outcome.Kind.FRESH))
        : Optional.empty();
  }

  /** Rows are given up only for a sound video that is now too short, never for a fault. */
  private List<Outcome> afterFailure(VideoException cause) {
    Outcome failure = outcome(Outcome.Kind.FAILED).failed(video, cause);
    Outcome stale = outcome(Outcome.Kind.STALE).because(video, cause);
    boolean unseen = now.equals(Fingerprint.NONE);
    boolean changed = hasChanged() || (!history.written().isEmpty() && history.mayHideEdit(now));
    List<Outcome> outcomes = new ArrayList<>();
    if (changed && job.refresh() && cause.reason() == Reason.TOO_SHORT) {
      history.written().forEach(rows -> outcomes.add(edit(Outcome.Kind.FRAMES_CHANGED, rows)));
      outcomes.add(failure);
      return outcomes;
    }
    if (changed && !(unseen && failure.willBeRetried())) {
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

  private Outcome outcome(Outcome.Kind kind) {
    return Outcome.of(kind, job.run(), video, now);
  }

  private Outcome edit(Outcome.Kind kind, Outcome rows) {
    return Outcome.edit(kind, job.run(), video, now, rows);
  }
}
