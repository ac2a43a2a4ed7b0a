package io.framemill.internal.plan;

import static io.framemill.internal.plan.InputTally.FIRST_VIDEOS;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.dataset.CommittedFiles;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * How a run is set up once its input is counted: its turn, and how its videos are dealt.
 *
 * @param turn see {@link Turns}
 * @param buckets into how many batches videos are dealt, for planning
 * @param groups into how many groups those are dealt, for packing into shards
 * @param sharesFiles whether some videos were seen to name the same file
 * @param needsRowList whether a manifest has conversations, or rows of no video or several
 * @param listDigest tells its rows from any others
 * @param stoppedEarly whether the first videos all failed, so that no others are taken
 * @param lastRank that of the last of those
 * @param overwrite the digest of a job that removes the rows that are there; else null
 */
public record RunSetup(
    long turn,
    int buckets,
    int groups,
    boolean sharesFiles,
    boolean needsRowList,
    long listDigest,
    boolean stoppedEarly,
    long lastRank,
    @Nullable Long overwrite)
    implements Serializable {
  private static final int ROWS_A_BUCKET = 1000;
  private static final int PLAN_BYTES_A_BUCKET = 1 << 20;
  private static final int BUCKETS_A_GROUP = 5;

  /** Runners deal buckets by their hash, or as threads come free, so each core gets several. */
  private static final int BUCKETS_A_CORE = 2;

  private static final int MIN_BUCKETS_ON_A_CLUSTER = 16;

  /** Fewer rows of a file in one bucket say too little of how many it has in all. */
  private static final int TELLING_ROWS = 8;

  /** Reads the whole input once, so that a fault in its last line is found before any work. */
  public static RunSetup of(JobSpec job, Reporter reporter) throws IOException {
    LabelMap labels = OutputCheck.pass(job, reporter::note);
    return of(
        job,
        InputTally.of(
            job,
            (requests, rows) -> Inputs.read(job.input(), labels, reporter::note, requests, rows)),
        reporter);
  }

  /** Sums up an input that has been read. */
  public static RunSetup of(JobSpec job, InputTally tally, Reporter reporter) throws IOException {
    if (tally.rows() == 0) {
      throw Inputs.noVideo(job.input());
    }
    long turn = Preflight.takeOverIfUnfinished(job);
    long ofJob = job.overwrite() ? Overwrite.digest(job, tally.hash()) : 0;
    boolean goesOn = job.overwrite() && Overwrite.wasInterrupted(job, ofJob);
    if (goesOn) {
      reporter.note("Going on with the same --overwrite that was interrupted; its rows stay.");
    }
    boolean replaces = job.overwrite() && !goesOn;
    boolean resuming = !replaces && !job.dataset().list(Dataset.Folder.DATA).isEmpty();
    boolean stop =
        tally.first().size() > FIRST_VIDEOS
            && !resuming
            && job.maxFailedFraction() < 1
            && allFail(job, tally.first());
    long count = stop ? FIRST_VIDEOS : tally.rows();
    reporter.count(Reporter.Count.VIDEOS_LISTED, count);
    int needed = (int) ((count - 1) / ROWS_A_BUCKET + 1);
    int groups = (needed - 1) / BUCKETS_A_GROUP + 1;
    // What earlier runs recorded goes through the same buckets.
    long history =
        earlier(job, job.dataset().list(Dataset.Folder.PLANS)).stream()
            .mapToLong(FileInfo::size)
            .sum();
    needed = (int) Math.max(needed, replaces ? 0 : history / PLAN_BYTES_A_BUCKET);
    long forCores =
        Math.max(
            job.onCluster() ? MIN_BUCKETS_ON_A_CLUSTER : 1, (long) BUCKETS_A_CORE * job.cores());
    int buckets = (int) Math.max(needed, Math.min(count, forCores));
    return new RunSetup(
        turn,
        (buckets + groups - 1) / groups * groups,
        groups,
        tally.sharesFiles(),
        !tally.isPlain(),
        tally.listDigest(),
        stop,
        stop ? tally.first().get(FIRST_VIDEOS - 1).rank() : 0,
        replaces ? ofJob : null);
  }

  /** In a sound job the very first video ends this. */
  private static boolean allFail(JobSpec job, Collection<VideoRequest> first) throws IOException {
    AtomicBoolean anySound = new AtomicBoolean();
    job.withReader(
        "first-videos",
        reader -> {
          Locator locator = new Locator(reader, job.input().videoExtensions());
          for (Iterator<VideoRequest> videos = first.stream().limit(FIRST_VIDEOS).iterator();
              videos.hasNext() && !anySound.get(); ) {
            try {
              VideoRequest video = locator.locate(List.of(videos.next())).get(0);
              locator.requireFound(video);
              reader.survey(video, job.format());
              anySound.set(true);
            } catch (VideoException e) {
              anySound.set(e.reason().isSkip());
            }
          }
        });
    return !anySound.get();
  }

  /** Reads the input again, and hands over the rows that this run takes. */
  public void listRequests(JobSpec job, Sink<VideoRequest> rows) throws IOException {
    InputSpec input = stoppedEarly ? job.input().limitedTo(FIRST_VIDEOS) : job.input();
    Inputs.read(input, job.labels(note -> {}), note -> {}, rows);
  }

  /** Returns whether this run takes a row of the first reading. */
  public boolean takes(VideoRequest row) {
    return !stoppedEarly || row.rank() <= lastRank;
  }

  /** Returns the plans and receipts of the runs whose rows stay. */
  public List<FileInfo> listHistory(JobSpec job) throws IOException {
    return replaces() ? List.of() : earlier(job, CommittedFiles.in(job.dataset()).records());
  }

  /** A runner that starts over must come to the same plans, so this run's own work is left out. */
  private static List<FileInfo> earlier(JobSpec job, List<FileInfo> records) {
    return records.stream().filter(file -> !file.name().startsWith(job.run())).toList();
  }

  /** Returns the bucket in which all rows and outcomes of an id meet. */
  public static int bucketOf(String videoId, int buckets) {
    return Hashes.bucket("plan", videoId, buckets);
  }

  /**
   * Returns the bucket in which the videos of one file meet, to be planned together. These are
   * numbered after those of {@link #bucketOf}. A file with thousands of videos gets several.
   *
   * @param rows how many of them are in the bucket {@code from}, which is a fair sample
   */
  public int bucketOfFile(String file, int from, int rows) {
    long shares =
        rows < TELLING_ROWS ? 1 : (long) rows * buckets / (BUCKETS_A_GROUP * ROWS_A_BUCKET) + 1;
    return buckets + Hashes.bucket("file " + from % shares, file, buckets);
  }

  public int groupOf(int bucket) {
    return bucket % groups;
  }

  void failIfStoppedEarly() {
    if (stoppedEarly) {
      throw new JobException(
          "the first "
              + FIRST_VIDEOS
              + " videos all failed, so the job stopped there; put that right, or pass"
              + " --maxFailedFraction=1");
    }
  }

  /** Returns whether this run removes the rows that are there. */
  boolean replaces() {
    return overwrite != null;
  }
}
