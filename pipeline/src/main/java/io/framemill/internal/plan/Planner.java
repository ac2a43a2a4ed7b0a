package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Reporter;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.VideoRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Plans the videos of a bucket, one file after another. */
public final class Planner {
  private Planner() {}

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
        videos.stream()
            .filter(TrackedVideo::listed)
            .map(TrackedVideo::request)
            .sorted(VideoRequest.BY_FILE)
            .toList();
    List<VideoRequest> unlisted =
        videos.stream().filter(video -> !video.listed()).map(TrackedVideo::request).toList();
    List<PlanTotals> totals = new ArrayList<>();

    job.withReader(
        "plan-" + bucket,
        reader -> {
          totals.add(
              PlanTotals.of(
                  summary,
                  Pruning.plan(job, summary, unlisted, historyOf, reader, reporter, planned)));
          Locator locator = new Locator(reader, job.input().videoExtensions());
          List<VideoRequest> requests = locator.locate(named);
          Set<List<?>> work = new HashSet<>();
          List<VideoRequest> written =
              requests.stream().filter(video -> historyOf.apply(video).isComplete()).toList();
          Map<String, Fingerprint> fingerprints =
              reader.fingerprints(
                  written,
                  written.stream()
                      .collect(toMap(VideoRequest::id, historyOf.andThen(History::fingerprint))));
          for (VideoRequest request : requests) {
            History history = historyOf.apply(request);
            TrackedVideo video =
                new TrackedVideo(
                    request,
                    new VideoPlanner(job, reader, reporter, request, history)
                        .decide(locator, fingerprints.get(request.id())),
                    true);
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
            .limit(1)
            .anyMatch(
                piece -> !earlier.add(List.of(video.request().work(), piece.share().digest())));
  }
}
