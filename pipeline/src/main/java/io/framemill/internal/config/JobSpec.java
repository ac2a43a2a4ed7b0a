package io.framemill.internal.config;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.format.Format;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.storage.Locations;
import java.io.Serializable;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job: everything that its workers are told.
 *
 * @param run names this run among those that wrote to the dataset; later runs sort later
 * @param cores how many videos the runner is expected to work on at once
 * @param mayRetry whether the runner repeats failed work, so that attempts have to be marked
 */
public record JobSpec(
    String run,
    InputSpec input,
    Settings settings,
    Dataset dataset,
    Format format,
    long shardBytes,
    double maxFailedFraction,
    boolean dryRun,
    boolean retryFailed,
    boolean overwrite,
    boolean fuse,
    boolean isolate,
    @Nullable String gpu,
    int cores,
    boolean mayRetry)
    implements Serializable {
  private static final int MAX_SHARD_MIB = 1 << 20;

  /** Reads the flags, for a runner in this process that does not retry. */
  public static JobSpec of(Flags flags) {
    if (!flags.operands().isEmpty()) {
      throw new UsageException(
          Words.quoted(Locations.scrub(flags.operands().get(0)))
              + " belongs to no flag; put specs and globs in quotes, as in --recipe='vjepa2"
              + " clips=3'");
    }
    InputSpec input = InputSpec.of(flags);
    boolean dryRun = flags.isSet(Flag.DRY_RUN);
    String run = newRunName();
    // A dry run needs no folder, and then finds no earlier rows in one that does not exist.
    String output =
        Locations.absolute(
            dryRun ? flags.find(Flag.OUTPUT).orElse("/dev/null/" + run) : flags.get(Flag.OUTPUT));
    if (Locations.isHttp(output) || Locations.isNamed(output)) {
      throw new UsageException(
          "--output must be a local folder or gs://, not " + Locations.scrub(output));
    }
    return new JobSpec(
        run,
        input,
        Settings.of(flags),
        new Dataset(flags.storage(), output),
        flags.choice(Flag.FORMAT, Format.class),
        flags.integer(Flag.SHARD_MIB, 1, MAX_SHARD_MIB) << 20,
        flags.number(Flag.MAX_FAILED_FRACTION, 0, 1),
        dryRun,
        flags.isSet(Flag.RETRY_FAILED),
        flags.isSet(Flag.OVERWRITE),
        flags.isSet(Flag.FUSE),
        flags.isSet(Flag.ISOLATE),
        flags.find(Flag.GPU).orElse(null),
        Runtime.getRuntime().availableProcessors(),
        false);
  }

  private static String newRunName() {
    String time =
        Instant.ofEpochMilli(System.currentTimeMillis())
            .plusNanos(1)
            .toString()
            .replaceAll("\\D", "");
    return time.substring(0, 17)
        + HexFormat.of().toHexDigits((short) ThreadLocalRandom.current().nextInt());
  }

  /** Returns this job for a runner with so many cores. */
  public JobSpec on(int runnerCores, boolean runnerRetries) {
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
        overwrite,
        fuse,
        isolate,
        gpu,
        runnerCores,
        runnerRetries);
  }

  /** Returns whether so many failures are above {@code --maxFailedFraction}. */
  public boolean failsWith(long failed, long videos) {
    return (double) failed / videos > maxFailedFraction;
  }

  /** Returns the settings that a dataset keeps for good. */
  public Map<String, String> describe() {
    Map<String, String> described = new LinkedHashMap<>(settings.describe());
    described.put(Flag.FORMAT.key(), format.toString());
    return described;
  }
}
