package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Reporter;
import io.framemill.internal.clip.ClipReader;
import io.framemill.internal.clip.ClipSet;
import io.framemill.internal.clip.Estimate;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.VideoRequest;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides, for each video, which clips are still to be written. */
public final class Planner {
  private final JobSpec job;
  private final ClipReader reader;
  private final Reporter reporter;
  private final Locator locator;

  private Planner(JobSpec job, ClipReader reader, Reporter reporter) {
    this.job = job;
    this.reader = reader;
    this.reporter = reporter;
    this.locator = new Locator(reader, job.input().videoExtensions());
  }

  /**
   * Hands over each video of a bucket of which this run has something to record, and sums them all
   * up.
   */
  public static PlanTotals plan(
      JobSpec job,
      InputSummary summary,
      int bucket,
      List<TrackedVideo> videos,
      Reporter reporter,
      Consumer<TrackedVideo> planned)
      throws IOException {
    // With --gpu, only the decode step's workers are sure to have one.
    if (job.gpu() == null && !job.dryRun()) {
      job.settings().decoderChain().requireOneUsable();
    }
    Map<String, History> histories =
        videos.stream()
            .collect(toMap(video -> video.request().id(), video -> new History(video.outcomes())));
    Function<VideoRequest, History> historyOf = video -> requireNonNull(histories.get(video.id()));
    List<VideoRequest> named =
        videos.stream().map(TrackedVideo::request).sorted(VideoRequest.BY_FILE).toList();
    List<PlanTotals> totals = new ArrayList<>();
    job.withReader(
        "plan-" + bucket,
        reader -> {
          Planner planner = new Planner(job, reader, reporter);
          List<VideoRequest> requests = planner.locator.locate(named);
          Set<List<?>> work = new HashSet<>();
          Map<String, String> fingerprints =
              reader.fingerprints(
                  requests.stream().filter(video -> historyOf.apply(video).isComplete()).toList());
          for (VideoRequest request : requests) {
            History history = historyOf.apply(request);
            TrackedVideo video =
                new TrackedVideo(
                    request, planner.decide(request, history, fingerprints.get(request.id())));
            totals.add(PlanTotals.of(summary, video, history, repeats(video, work)));
            reporter.count(Reporter.Count.VIDEOS_PLANNED, 1);
            video.outcomes().stream()
                .map(Outcome::reason)
                .filter(Objects::nonNull)
                .limit(1)
                .forEach(reporter::failure);
            if (!video.outcomes().isEmpty()) {
              planned.accept(video);
            }
          }
        });
    return totals.stream().reduce(PlanTotals::plus).orElseThrow();
  }

  /** Returns whether a video's pixels are to be those of an earlier one, under another id. */
  private static boolean repeats(TrackedVideo video, Set<List<?>> earlier) {
    // Random samplers draw by id, so the same request need not give the same frames.
    return !video.request().location().isNamed()
        && video
            .pieces()
            .anyMatch(
                piece -> !earlier.add(List.of(video.request().work(), piece.share().digest())));
  }

  /**
   * Returns what to record of a video.
   *
   * @param current its fingerprint, if that has been taken already
   */
  private List<Outcome> decide(VideoRequest video, History history, @Nullable String current)
      throws IOException {
    List<Outcome> standing = history.standingFailures();
    List<Outcome> lasting =
        standing.stream()
            .filter(failure -> !failure.willBeRetried() && !job.retryFailed())
            .toList();
    String stored =
        history
            .firstWritten()
            .or(() -> standing.stream().findFirst())
            .map(Outcome::fingerprint)
            .orElse(null);
    Inspection now = inspect(video, stored, current, history.isAnsweredBy(lasting));
    Function<Outcome.Kind, Outcome> outcome =
        kind -> Outcome.of(kind, job.run(), video, now.fingerprint);
    if (history.firstWritten().filter(now::differsFrom).isPresent()) {
      return List.of(outcome.apply(Outcome.Kind.STALE));
    }
    List<Outcome> outcomes = new ArrayList<>();
    if (history.isStale()) {
      outcomes.add(
          outcome.apply(now.fingerprint.isEmpty() ? Outcome.Kind.STALE : Outcome.Kind.FRESH));
    }
    if (now.failure != null) {
      if (!history.isComplete()) {
        outcomes.add(outcome.apply(Outcome.Kind.FAILED).failed(video, now.failure));
      }
      return outcomes;
    }
    ClipSet clips =
        now.plan == null
            ? ClipSet.NONE
            : ClipSet.first(now.plan.clips()).minus(history.writtenClips());
    for (Outcome failure : now.fingerprint.equals(stored) ? lasting : List.<Outcome>of()) {
      outcomes.add(failure.carriedTo(job.run()));
      clips = clips.minus(requireNonNullElse(failure.clips(), clips));
    }
    if (clips.size() > 0) {
      outcomes.add(
          Outcome.pending(job.run(), new Piece(video, now.fingerprint, now.plan, clips), null));
    }
    return outcomes;
  }

  /** A video as it is now. The fingerprint is empty if its files could not be looked at. */
  private record Inspection(
      String fingerprint, @Nullable Estimate plan, @Nullable VideoException failure) {
    boolean differsFrom(Outcome written) {
      if (fingerprint.isEmpty()) {
        return failure != null && failure.reason() == Reason.MISSING;
      }
      return !fingerprint.equals(written.fingerprint())
          || (plan != null && !plan.digest().equals(requireNonNull(written.estimate()).digest()));
    }
  }

  /** A video that is settled and unchanged is not opened. */
  private Inspection inspect(
      VideoRequest video, @Nullable String stored, @Nullable String current, boolean settled)
      throws IOException {
    String fingerprint = "";
    try {
      locator.requireFound(video);
      fingerprint =
          current != null && current.equals(stored)
              ? current
              : reader.fingerprint(video, stored, !settled);
      if (settled && fingerprint.equals(stored)) {
        return new Inspection(fingerprint, null, null);
      }
      Estimate plan = reader.estimate(video, job.format());
      reporter.count(Reporter.Count.BYTES_READ, plan.bytesRead());
      return new Inspection(fingerprint, plan, null);
    } catch (VideoException e) {
      return new Inspection(fingerprint, null, e);
    }
  }
}
