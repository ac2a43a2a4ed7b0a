package io.framemill.internal.plan;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Version;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.plan.PlanTotals.Sum;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The mark of an {@code --overwrite} that has removed the old rows, and not yet finished the new.
 * It lets the same command go on from there, where any other starts afresh.
 *
 * @param run the run that removed them
 * @param job a digest of that run's settings, plugins and input
 */
record Overwrite(String run, long job) {
  private static final int REMOVALS_A_CHECK = 10;

  private static String path(Dataset dataset) {
    return dataset.path(Dataset.Folder.ATTEMPTS, "overwrite.json");
  }

  /** Returns a job's digest, given a hash of its rows. */
  static long digest(JobSpec job, long rows) throws IOException {
    List<String> jars = new ArrayList<>();
    for (String jar : job.settings().pluginJars()) {
      // The crash may have been a plugin's, which has since been mended.
      Optional<FileInfo> file = job.dataset().storage().stat(jar);
      jars.add(file.isEmpty() ? "" : job.dataset().checksum(file.get()));
    }
    return Hashes.of(job.describe(), Version.CURRENT, jars, rows);
  }

  /** Returns whether an earlier run of this very job was interrupted. */
  static boolean wasInterrupted(JobSpec job, long digest) throws IOException {
    Optional<FileInfo> file = job.dataset().storage().stat(path(job.dataset()));
    if (file.isEmpty()) {
      return false;
    }
    Overwrite mark = job.dataset().storage().read(file.get(), Overwrite.class);
    return mark.job == digest && !mark.run.equals(job.run());
  }

  /** Refuses to trade rows for a job that is bound to fail. */
  static void refuseIfDoomed(JobSpec job, PlanTotals plan) throws IOException {
    if (plan.get(Sum.ROWS) == 0) {
      refuse(job, "the new input gives no row. One of its videos: " + plan.example());
    } else if (plan.setup().stoppedEarly()) {
      refuse(job, "the first " + InputTally.FIRST_VIDEOS + " videos failed at first; run it again");
    } else if (job.failsWith(plan.failed(), plan.get(Sum.VIDEOS))) {
      refuse(
          job,
          plan.failed()
              + " of "
              + Words.count(plan.get(Sum.VIDEOS), "video")
              + " would fail, which is above --maxFailedFraction. One of them: "
              + plan.example());
    }
  }

  /** A folder that cannot be listed counts as one failure, but may hold most of the videos. */
  static void refuseIfUnread(JobSpec job, VideoRequest row) throws IOException {
    if (VideoRequest.standsForUnread(row.id()) && job.maxFailedFraction() < 1 && !job.dryRun()) {
      refuse(
          job,
          row.location().brief()
              + " cannot be listed; put that right, or pass --maxFailedFraction=1");
    }
  }

  private static void refuse(JobSpec job, String cause) throws IOException {
    if (!job.dataset().list(Dataset.Folder.DATA).isEmpty()) {
      throw new JobException(
          "--overwrite: nothing was removed from " + job.dataset().root() + ", because " + cause);
    }
  }

  /** In an order that leaves a sound dataset with the old settings wherever it is killed. */
  static void removeEarlierRuns(JobSpec job) throws IOException {
    Dataset dataset = job.dataset();
    Optional<Descriptor> old = dataset.descriptor();
    if (old.isPresent()) {
      dataset.write(old.get().unfinished());
    }
    dataset.storage().delete(dataset.shardListPath());
    List<FileInfo> earlier = new ArrayList<>();
    for (Dataset.Folder folder :
        List.of(
            Dataset.Folder.DATA,
            Dataset.Folder.VIDEOS,
            Dataset.Folder.ROWS,
            Dataset.Folder.RECEIPTS,
            Dataset.Folder.PLANS,
            Dataset.Folder.RUNS)) {
      earlier.addAll(dataset.list(folder));
    }
    earlier.removeIf(file -> file.name().startsWith(job.run()));
    for (int at = 0; at < earlier.size(); at++) {
      // A run that takes over counts on the shards that it finds.
      if (at % REMOVALS_A_CHECK == 0) {
        job.turns().requireOwn();
      }
      dataset.storage().delete(earlier.get(at).location());
    }
  }

  /** Leaves the mark, which the end of a run clears away. */
  static void mark(JobSpec job, long digest) throws IOException {
    job.dataset()
        .put(path(job.dataset()), Json.bytes(new Overwrite(job.run(), digest)), Draft.Mode.REPLACE);
  }

  static void unmark(Dataset dataset) throws IOException {
    dataset.storage().delete(path(dataset));
  }
}
