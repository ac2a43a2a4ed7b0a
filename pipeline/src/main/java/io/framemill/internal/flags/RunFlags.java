package io.framemill.internal.flags;

import static java.util.Objects.requireNonNullElse;

import io.framemill.UsageException;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.migration.OlderDefaults;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.settings.Defaults;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/**
 * The flags of a job. Parsing, help, the docs' table and the Flex Template's metadata follow these.
 */
public final class RunFlags {
  private static final String OUTPUT_HELP = "The dataset's folder: local, gs:// or s3://.";
  private static final int MAX_SHARD_MIB = 1 << 20;

  @Mixin InputFlags input = new InputFlags();

  @Option(names = "--output", paramLabel = "FOLDER", description = OUTPUT_HELP)
  public @Nullable String output;

  @Mixin public ClipFlags clips = new ClipFlags();

  @Option(names = "--format", paramLabel = "NAME", description = "parquet, tfrecord or webdataset.")
  String format = "parquet";

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "raw, jpeg, png or mp4; else raw, or the recipe's. All but raw need uint8.")
  @Nullable String encoding;

  @Option(names = "--jpegQuality", paramLabel = "N", description = "From 1 to 100.")
  long jpegQuality = 95;

  @Mixin Mp4Flags mp4 = new Mp4Flags();

  @Option(
      names = "--shardMiB",
      paramLabel = "N",
      description = "A shard's target size; less in a small job.")
  long shardMiB = 256;

  @Option(
      names = "--maxFailedFraction",
      paramLabel = "X",
      description = "If more of the videos fail, the exit status is 1.")
  double maxFailedFraction = 0.1;

  @Option(
      names = "--dryRun",
      description = "Plans the job and says what it would write, but writes nothing.")
  boolean dryRun;

  @Option(
      names = "--retryFailed",
      description = "Tries again every video that failed in an earlier run.")
  boolean retryFailed;

  @Option(
      names = "--refresh",
      description = "Brings the rows of videos that have changed up to date.")
  boolean refresh;

  @Option(names = "--prune", description = "Removes the videos that the input no longer lists.")
  boolean prune;

  @Option(names = "--overwrite", description = "Replaces the dataset that is in the folder.")
  boolean overwrite;

  @Option(
      names = "--fuse",
      description = "Decodes, resizes and writes in one step; --fuse=false gives each its own.")
  boolean fuse = true;

  @Option(
      names = "--gpu",
      paramLabel = "TYPE",
      description = "On Dataflow, asks for a GPU for the decode step, such as nvidia-l4.")
  public @Nullable String gpu;

  @Mixin public CommonFlags common = new CommonFlags();

  /** Returns the flags that users are told of, with their defaults. */
  public static List<OptionSpec> documented() {
    return CommandSpec.forAnnotatedObject(new RunFlags()).options().stream()
        .filter(option -> !option.hidden())
        .toList();
  }

  /** Returns the job, for a runner in this process that does not retry. */
  public JobSpec job() {
    common.refuseOperands();
    Storage storage = common.storage();
    ClipFlags.Loaded loaded = clips.load(storage);
    Map<String, String> preset = loaded.preset();
    InputSpec videos = input.spec(storage, Boolean.parseBoolean(preset.get("sidecars")));
    String run = JobSpec.newRunName();
    if (output == null && !dryRun) {
      throw new UsageException("--output=FOLDER is required. " + OUTPUT_HELP);
    }
    if (prune && videos.isLimited()) {
      throw new UsageException(
          "--prune would remove every video beyond --limit; drop one of the two");
    }
    // A dry run needs no folder, and then finds no earlier rows in one that does not exist.
    String folder = Flags.outputFolder("--output", requireNonNullElse(output, "/dev/null/" + run));
    FrameEncoding frames =
        Flags.choice(
            "--encoding",
            requireNonNullElse(encoding, preset.getOrDefault("encoding", RowSchema.RAW)),
            FrameEncoding.BY_NAME);
    Map<String, Integer> qualities =
        Map.of(
            "jpegQuality",
            Flags.within("--jpegQuality", jpegQuality, 1, 100).intValue(),
            "mp4Quantizer",
            mp4.quantizer());
    Dataset dataset = new Dataset(storage, folder);
    int quality = frames.qualityFlag().map(qualities::get).orElse(0);
    Defaults defaults = Defaults.of(frames);
    ClipSettings settings = clips.settings(storage, loaded, frames, quality, defaults);
    if (!overwrite && OlderDefaults.haveChangedFor(settings)) {
      settings =
          clips.settings(
              storage,
              loaded,
              frames,
              quality,
              OlderDefaults.of(defaults, storedSettings(dataset)));
    }
    return new JobSpec(
        run,
        videos,
        settings,
        dataset,
        Flags.choice("--format", format, ShardFormat.BY_NAME),
        Flags.within("--shardMiB", shardMiB, 1, MAX_SHARD_MIB) << 20,
        Flags.within("--maxFailedFraction", maxFailedFraction, 0, 1),
        dryRun,
        retryFailed,
        refresh,
        prune,
        overwrite,
        fuse,
        clips.isolate,
        gpu,
        Runtime.getRuntime().availableProcessors(),
        false);
  }

  private static Map<String, String> storedSettings(Dataset dataset) {
    try {
      return dataset.descriptor().map(Descriptor::settings).orElse(Map.of());
    } catch (IOException e) {
      // The job itself reports a folder that cannot be read.
      return Map.of();
    }
  }

  public BeamFlags beam() {
    return new BeamFlags(common);
  }

  public void refuseBeamFlags() {
    common.operands();
  }

  /** Returns the flags that were given, without Beam's. */
  public List<String> ownWords() {
    return common.options().stream()
        .filter(option -> !option.originalStringValues().isEmpty())
        .map(option -> option.longestName() + "=" + option.getValue())
        .toList();
  }
}
