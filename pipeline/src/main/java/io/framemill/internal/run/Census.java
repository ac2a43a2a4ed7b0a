package io.framemill.internal.run;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.input.Entry;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.storage.Item;
import io.framemill.internal.work.PlanTask;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a first reading of the input found.
 *
 * @param buckets into how many batches videos are dealt, for planning
 * @param groups into how many groups those are dealt, for packing into shards
 * @param stoppedEarly whether the first videos all failed, so that no others are taken
 * @param overwrite the digest of a job that removes the rows that are there; else null
 */
public record Census(int buckets, int groups, boolean stoppedEarly, @Nullable Long overwrite)
    implements Serializable {
  public static final int FIRST_VIDEOS = 100;

  private static final int ROWS_A_BUCKET = 1000;
  private static final int PLAN_BYTES_A_BUCKET = 1 << 20;
  private static final int BUCKETS_A_GROUP = 5;
  private static final int BUCKETS_A_CORE = 8;

  /** Reads the whole input once, so that a fault in its last line is found before any work. */
  public static Census take(JobSpec job, Reporter reporter) throws IOException {
    boolean adds = Admission.checkSettings(job);
    AtomicLong digest = new AtomicLong(job.overwrite() ? Overwrite.digest(job) : 0);
    Map<String, Entry> first = new LinkedHashMap<>();
    AtomicLong rows = new AtomicLong();
    Inputs.read(
        job.input(),
        reporter::note,
        entry -> {
          rows.incrementAndGet();
          if (job.overwrite()) {
            Overwrite.refuseIfUnlisted(job, entry);
            digest.set(Overwrite.digest(digest.get(), entry));
          }
          if (first.size() <= FIRST_VIDEOS) {
            first.putIfAbsent(entry.id(), entry);
          }
        });
    boolean goesOn = job.overwrite() && Overwrite.wasInterrupted(job, digest.get());
    if (goesOn) {
      reporter.note("Going on with the same --overwrite that was interrupted; its rows stay.");
    }
    boolean replaces = job.overwrite() && !goesOn;
    boolean resuming = (adds || goesOn) && !job.dataset().list(Dataset.Folder.DATA).isEmpty();
    boolean stop =
        first.size() > FIRST_VIDEOS
            && !resuming
            && job.maxFailedFraction() < 1
            && allFail(job, first.values());
    long count = stop ? FIRST_VIDEOS : rows.get();
    reporter.count(Reporter.Count.VIDEOS_LISTED, count);
    int needed = (int) ((count - 1) / ROWS_A_BUCKET + 1);
    int groups = (needed - 1) / BUCKETS_A_GROUP + 1;
    // What earlier runs recorded goes through the same buckets.
    long history =
        job.dataset().list(Dataset.Folder.PLANS).stream()
            .filter(plan -> !plan.name().startsWith(job.run()))
            .mapToLong(Item::size)
            .sum();
    needed = (int) Math.max(needed, replaces ? 0 : history / PLAN_BYTES_A_BUCKET);
    int buckets = (int) Math.max(needed, Math.min(count, (long) BUCKETS_A_CORE * job.cores()));
    return new Census(
        (buckets + groups - 1) / groups * groups, groups, stop, replaces ? digest.get() : null);
  }

  /** In a sound job the very first video ends this. */
  private static boolean allFail(JobSpec job, Collection<Entry> first) throws IOException {
    AtomicInteger failed = new AtomicInteger();
    Attempt.run(
        job,
        "census",
        supervisor -> {
          for (Iterator<Entry> entries = first.iterator();
              failed.get() < FIRST_VIDEOS && fails(supervisor, job, entries.next()); ) {
            failed.incrementAndGet();
          }
        });
    return failed.get() == FIRST_VIDEOS;
  }

  private static boolean fails(Supervisor supervisor, JobSpec job, Entry entry) throws IOException {
    try {
      supervisor.run(
          new PlanTask(entry, job.settings(), job.format(), null, false), fingerprint -> {});
      return false;
    } catch (VideoException e) {
      return e.reason() != Reason.TOO_SHORT;
    }
  }

  static JobException earlyStop() {
    return new JobException(
        "the first "
            + FIRST_VIDEOS
            + " videos all failed, so the job stopped there; put that right, or pass"
            + " --maxFailedFraction=1");
  }

  /** Returns whether this run removes the rows that are there. */
  boolean replaces() {
    return overwrite != null;
  }

  int bucketOf(String videoId) {
    return Hashes.bucket("plan", videoId, buckets);
  }
}
