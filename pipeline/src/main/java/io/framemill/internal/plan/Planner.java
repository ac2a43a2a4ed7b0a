package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Reporter;
import io.framemill.internal.history.History;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.migration.OlderOutcomes;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Survey;
import io.framemill.internal.video.Fingerprint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Plans the videos of a bucket, one file after another. */
public final class Planner {
  private final JobSpec job;
  private final RunSetup setup;
  private final ClipReader reader;
  private final Reporter reporter;
  private final Consumer<VideoPlan> planned;

  /** What the videos so far are to store, to notice one that would store it again. */
  private final Set<List<?>> work = new HashSet<>();

  private Planner(
      JobSpec job,
      RunSetup setup,
      ClipReader reader,
      Reporter reporter,
      Consumer<VideoPlan> planned) {
    this.job = job;
    this.setup = setup;
    this.reader = reader;
    this.reporter = reporter;
    this.planned = planned;
  }

  /**
   * Hands over each video of a bucket for which this run has work or news, and sums them all up.
   */
  public static PlanTotals plan(
      JobSpec job,
      RunSetup setup,
      int bucket,
      List<TrackedVideo> videos,
      Reporter reporter,
      Consumer<VideoPlan> planned)
      throws IOException {
    // With --gpu, only the decode step's workers are sure to have one.
    if (job.gpu() == null && !job.dryRun()) {
      job.settings().decoderChain().requireOneUsable();
    }
    Map<Boolean, List<TrackedVideo>> listed =
        videos.stream().collect(partitioningBy(TrackedVideo::listed));
    List<PlanTotals> totals = new ArrayList<>();
    job.withReader(
        "plan-" + bucket,
        reader -> {
          totals.add(
              PlanTotals.of(
                  setup,
                  Pruning.plan(
                      job, setup, requireNonNull(listed.get(false)), reader, reporter, planned)));
          new Planner(job, setup, reader, reporter, planned)
              .plan(requireNonNull(listed.get(true)), totals::add);
        });
    return totals.stream().reduce(PlanTotals::plus).orElseThrow();
  }

  private void plan(List<TrackedVideo> videos, Consumer<PlanTotals> totals) throws IOException {
    Map<String, List<Outcome>> stored =
        videos.stream().collect(toMap(video -> video.request().id(), TrackedVideo::outcomes));
    Locator locator = new Locator(reader, job.input().videoExtensions());
    List<VideoRequest> requests =
        locator.locate(
            videos.stream().map(TrackedVideo::request).sorted(VideoRequest.BY_FILE).toList());
    OlderOutcomes older = new OlderOutcomes(job.dataset(), job.input(), job.refresh(), reader);
    Map<String, History> histories = new HashMap<>();
    Map<String, Fingerprint> ofComplete = new HashMap<>();
    for (VideoRequest request : requests) {
      History history =
          new History(older.upgrade(request, requireNonNull(stored.get(request.id()))));
      histories.put(request.id(), history);
      if (history.isComplete()) {
        ofComplete.put(request.id(), history.fingerprint());
      }
    }
    Map<String, Fingerprint> fingerprints =
        reader.fingerprints(
            requests.stream().filter(request -> ofComplete.containsKey(request.id())).toList(),
            ofComplete);
    for (VideoRequest request : requests) {
      History history = requireNonNull(histories.get(request.id()));
      VideoPlanner planner = new VideoPlanner(job, reader, request, history);
      VideoPlan plan = planner.decide(locator, fingerprints.get(request.id()));
      totals.accept(PlanTotals.of(setup, plan, planner.survey(), history, repeats(plan)));
      count(plan, planner.survey());
      if (!plan.outcomes().isEmpty() || plan.work().isPresent()) {
        planned.accept(plan);
      }
    }
  }

  private void count(VideoPlan plan, Optional<Survey> survey) {
    reporter.count(Reporter.Count.VIDEOS_PLANNED, 1);
    survey.ifPresent(it -> reporter.count(Reporter.Count.BYTES_READ, it.plan().bytesRead()));
    plan.failure().map(Outcome.Failed::reason).ifPresent(reporter::failure);
  }

  /** Returns whether a video's pixels are to be those of an earlier one, under another id. */
  private boolean repeats(VideoPlan video) {
    // Random samplers draw by id, so the same request need not give the same frames.
    return !video.request().location().isNamed()
        && video
            .work()
            .filter(share -> !work.add(List.of(video.request().work(), share.plan().digest())))
            .isPresent();
  }
}
