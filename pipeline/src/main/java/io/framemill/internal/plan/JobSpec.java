package io.framemill.internal.plan;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.CrashMarks;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.Ledger;
import io.framemill.internal.dataset.ShardWork;
import io.framemill.internal.dataset.ShardWriter;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.migration.OlderLabelMap;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.ShardFormat;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job: everything that its workers are told.
 *
 * @param run names this run among those that wrote to the dataset; later runs sort later
 * @param cores how many videos the runner is expected to work on at once
 * @param onCluster whether it is any runner but the DirectRunner; those repeat failed work, so
 *     attempts have to be marked
 */
public record JobSpec(
    String run,
    InputSpec input,
    ClipSettings settings,
    Dataset dataset,
    ShardFormat format,
    long shardBytes,
    double maxFailedFraction,
    boolean dryRun,
    boolean retryFailed,
    boolean refresh,
    boolean prune,
    boolean overwrite,
    boolean fuse,
    boolean isolate,
    @Nullable String gpu,
    int cores,
    boolean onCluster)
    implements Serializable {

  /** Returns the time to the millisecond, and four random digits. */
  public static String newRunName() {
    String time =
        Instant.ofEpochMilli(System.currentTimeMillis())
            .plusNanos(1)
            .toString()
            .replaceAll("\\D", "");
    return time.substring(0, 17)
        + HexFormat.of().toHexDigits((short) ThreadLocalRandom.current().nextInt());
  }

  /** Returns this job for a runner with so many cores, which repeats failed work. */
  public JobSpec forCluster(int clusterCores) {
    return new JobSpec(
        run,
        input,
        settings,
        dataset,
        format,
        shardBytes,
        maxFailedFraction,
        dryRun,
        retryFailed,
        refresh,
        prune,
        overwrite,
        fuse,
        isolate,
        gpu,
        clusterCores,
        true);
  }

  /** Does a unit of work with a reader, which is isolated if an earlier try at that unit died. */
  public void withReader(String unit, Sink<ClipReader> work) throws IOException {
    withReader(unit, null, work);
  }

  /** The same, in a step that readers of earlier steps may be waiting for. */
  public void withReader(String unit, @Nullable String laterStep, Sink<ClipReader> work)
      throws IOException {
    CrashMarks marks = new CrashMarks(dataset, run);
    boolean marked = onCluster && !isolate && !dryRun;
    try (ClipReader reader =
        new ClipReader(settings, marked ? marks.begin(unit) : isolate, laterStep)) {
      work.accept(reader);
      if (marked) {
        marks.end(unit, reader.sawCrash());
      }
    }
  }

  public ShardWriter shardWriter(ShardWork work, Reporter reporter) {
    return new ShardWriter(dataset, format, settings.schema(), run, work, reporter);
  }

  /** Reads {@code --labelMap}, as the dataset that is added to has read it. */
  public LabelMap labels(Consumer<String> notes) throws IOException {
    Optional<Descriptor> stored =
        overwrite || input.labelMap() == null ? Optional.empty() : dataset.descriptor();
    return OlderLabelMap.read(input, stored.map(Descriptor::labelMap).orElse(Map.of()), notes);
  }

  public Ledger ledger() {
    return new Ledger(dataset, run, settings.schema());
  }

  Turns turns() {
    return new Turns(dataset, run);
  }

  /** Returns whether it may rewrite shards that are there. */
  public boolean editsShards() {
    return refresh || prune;
  }

  /** Returns whether so many failures are above {@code --maxFailedFraction}. */
  boolean failsWith(long failed, long videos) {
    return (double) failed / videos > maxFailedFraction;
  }

  /** Fails a run in which too much went wrong. Its dataset is complete by then. */
  public void judge(RunSetup setup, Descriptor.LastRun last) {
    setup.failIfStoppedEarly();
    if (last.stale() > 0) {
      throw new JobException(
          Words.count(last.stale(), "video")
              + " changed after being written, or lost a file or a column, and the old rows"
              + " stay; "
              + (refresh
                  ? "videos/ says why the new ones could not be made"
                  : "pass --refresh to bring them up to date"));
    }
    if (failsWith(last.failed(), last.videos())) {
      throw new JobException(
          last.failed()
              + " of "
              + Words.count(last.videos(), "video")
              + " failed, which is above --maxFailedFraction="
              + Words.number(maxFailedFraction)
              + "; the dataset is complete for the others");
    }
  }

  /** Returns the settings that a dataset keeps for good. */
  Map<String, String> describe() {
    Map<String, String> described = new LinkedHashMap<>(settings.describe());
    described.put("format", format.name());
    return described;
  }
}
