package io.framemill.internal.plan;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.clip.ClipReader;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.VideoRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Plans what becomes of the videos that the input no longer lists. */
final class Pruning {
  private Pruning() {}

  /** Counts those of a bucket, and with {@code --prune} hands over what is to remove each. */
  static Unlisted plan(
      JobSpec job,
      InputSummary summary,
      List<VideoRequest> unlisted,
      Function<VideoRequest, History> historyOf,
      ClipReader reader,
      Reporter reporter,
      Consumer<TrackedVideo> planned)
      throws IOException {
    Unlisted sum = Unlisted.NONE;
    // A run that takes only the first videos cannot tell.
    if (unlisted.isEmpty() || job.input().isLimited() || summary.stoppedEarly()) {
      return sum;
    }
    IdPrefixes prefixes = IdPrefixes.of(job);
    for (VideoRequest video : unlisted) {
      String id = video.id();
      History history = historyOf.apply(video);
      if (!prefixes.owns(video, history, reader)) {
        continue;
      }
      int clips = history.toLine().clips();
      PruneEvidence evidence = PruneEvidence.NONE;
      if (job.prune()) {
        planned.accept(removal(job.run(), video, history));
        evidence = PruneEvidence.ofLinksAbove(history.source());
        if (sum.clips() == 0) {
          evidence = evidence.plus(PruneEvidence.ofPruned(job, history));
        }
        if (job.dryRun()) {
          reporter.note("Would prune " + id + " (" + Words.count(clips, "clip") + ")");
        }
      }
      sum = sum.plus(new Unlisted(1, clips, job.prune(), List.of(id), evidence));
    }
    return sum;
  }

  private static TrackedVideo removal(String run, VideoRequest video, History history) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Outcome rows : history.written()) {
      outcomes.add(Outcome.edit(Outcome.Kind.FRAMES_CHANGED, run, video, Fingerprint.NONE, rows));
    }
    outcomes.add(Outcome.of(Outcome.Kind.PRUNED, run, video, Fingerprint.NONE));
    return new TrackedVideo(video, outcomes, false);
  }

  /** Refuses to remove videos for an input that is not whole, or that looks like the wrong one. */
  static void refuseIfUnsafe(JobSpec job, PlanTotals plan) {
    if (!plan.unlisted().pruned()) {
      return;
    }
    String refusal = "--prune: nothing was changed in " + job.dataset().root() + ", because ";
    Optional<String> objection = plan.unlisted().evidence().objection(plan.toDecode() > 0);
    if (objection.isPresent()) {
      throw new JobException(refusal + objection.get());
    }
    long failed = plan.failed() - plan.stale();
    if (failed == plan.videos() || job.failsWith(failed, plan.videos())) {
      throw new JobException(
          refusal
              + failed
              + " of the input's "
              + Words.count(plan.videos(), "video")
              + " would fail; check the input, or raise --maxFailedFraction. One of them: "
              + plan.example());
    }
  }
}
