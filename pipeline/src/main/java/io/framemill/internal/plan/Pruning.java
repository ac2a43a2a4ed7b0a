package io.framemill.internal.plan;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.history.History;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.plan.PlanTotals.Sum;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.video.Fingerprint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Plans what becomes of the videos that the input no longer lists. */
final class Pruning {
  private Pruning() {}

  /** Counts those of a bucket, and with {@code --prune} hands over what is to remove each. */
  static Unlisted plan(
      JobSpec job,
      RunSetup setup,
      List<TrackedVideo> unlisted,
      ClipReader reader,
      Reporter reporter,
      Consumer<VideoPlan> planned)
      throws IOException {
    Unlisted sum = Unlisted.NONE;
    // A run that takes only the first videos cannot tell.
    if (unlisted.isEmpty() || job.input().isLimited() || setup.stoppedEarly()) {
      return sum;
    }
    IdPrefixes prefixes = IdPrefixes.of(job);
    for (TrackedVideo gone : unlisted) {
      VideoRequest video = gone.request();
      String id = video.id();
      History history = new History(gone.outcomes());
      if (!prefixes.owns(video, history, reader)) {
        continue;
      }
      int clips = LedgerLine.of(history).clips();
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

  private static VideoPlan removal(String run, VideoRequest video, History history) {
    Sighting sighting = Sighting.of(run, video, Fingerprint.NONE);
    List<Outcome> outcomes = new ArrayList<>();
    for (Outcome.Decoded rows : history.written()) {
      outcomes.add(
          new Outcome.Edit(sighting, rows.shard(), rows.share(), Outcome.Edit.Change.FRAMES));
    }
    outcomes.add(new Outcome.Pruned(sighting));
    return VideoPlan.withoutPieces(video, outcomes);
  }

  /** Refuses to remove videos for an input that is not whole, or that looks like the wrong one. */
  static void refuseIfUnsafe(JobSpec job, PlanTotals plan) {
    if (!plan.unlisted().pruned()) {
      return;
    }
    String refusal = "--prune: nothing was changed in " + job.dataset().root() + ", because ";
    Optional<String> objection = plan.unlisted().evidence().objection(plan.get(Sum.TO_DECODE) > 0);
    if (objection.isPresent()) {
      throw new JobException(refusal + objection.get());
    }
    long failed = plan.failed() - plan.stale();
    if (failed == plan.get(Sum.VIDEOS) || job.failsWith(failed, plan.get(Sum.VIDEOS))) {
      throw new JobException(
          refusal
              + failed
              + " of the input's "
              + Words.count(plan.get(Sum.VIDEOS), "video")
              + " would fail; check the input, or raise --maxFailedFraction. One of them: "
              + plan.example());
    }
  }
}
