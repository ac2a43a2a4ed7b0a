package io.framemill.internal.plan;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.internal.clip.Fingerprint;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.History;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.VideoRequest;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Plans what becomes of the videos that the input no longer lists. */
final class Pruning {
  private Pruning() {}

  /** Counts those of a bucket, and with {@code --prune} hands over what is to remove each. */
  static Unlisted plan(
      JobSpec job,
      InputSummary summary,
      List<TrackedVideo> unlisted,
      Reporter reporter,
      Consumer<TrackedVideo> planned)
      throws IOException {
    Unlisted sum = Unlisted.NONE;
    // A run that takes only the first videos cannot tell.
    if (unlisted.isEmpty() || job.input().isLimited() || summary.stoppedEarly()) {
      return sum;
    }
    List<String> prefixes =
        job.dataset().descriptor().map(Descriptor::idPrefixes).orElse(List.of());
    for (TrackedVideo video : unlisted) {
      String id = video.request().id();
      if (hasPrefix(id, job.input().idPrefix(), prefixes)) {
        History history = new History(video.outcomes());
        int clips = history.toLine().clips();
        String unread = job.prune() ? brokenLinkAbove(history.source()).orElse("") : "";
        sum = sum.plus(new Unlisted(1, clips, job.prune(), List.of(id), unread));
        if (job.prune()) {
          planned.accept(removal(job.run(), video.request(), history));
        }
        if (job.prune() && job.dryRun()) {
          reporter.note("Would prune " + id + " (" + Words.count(clips, "clip") + ")");
        }
      }
    }
    return sum;
  }

  /** An input answers only for the ids of its own prefix, and not for those of a longer one. */
  private static boolean hasPrefix(String id, String own, List<String> all) {
    return id.startsWith(own)
        && all.stream().noneMatch(other -> other.length() > own.length() && id.startsWith(other));
  }

  /** A listing passes over a link to a disk that is not mounted, as it would over any file. */
  private static Optional<String> brokenLinkAbove(String source) {
    return Locations.isLocal(source)
        ? Stream.iterate(LocalPaths.path(source).getParent(), Objects::nonNull, Path::getParent)
            .filter(folder -> Files.isSymbolicLink(folder) && !Files.exists(folder))
            .map(LocalPaths::location)
            .findFirst()
        : Optional.empty();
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
    if (!plan.unlisted().unread().isEmpty()) {
      throw new JobException(
          refusal
              + plan.unlisted().unread()
              + " cannot be read, and may have the videos that seem to be gone; mend or remove it");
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
