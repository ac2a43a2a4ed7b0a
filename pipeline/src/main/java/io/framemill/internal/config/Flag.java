package io.framemill.internal.config;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The flags of {@code run}. Parsing, help, the docs' table and the Flex Template follow this. */
public enum Flag {
  INPUT(
      "input",
      "PATH",
      null,
      "A video, folder, glob or manifest: local, file://, gs:// or http(s)://."),
  OUTPUT("output", "FOLDER", null, "The dataset's folder, local or gs://."),
  RECIPE("recipe", "SPEC", null, "What a model expects, such as 'vjepa2 clips=3'."),
  SAMPLER(
      "sampler",
      "SPEC",
      null,
      "Which frames to take, such as 'uniform frames=16'. It replaces the recipe's."),
  RESIZE(
      "resize",
      "SPEC",
      null,
      "What size to give them, such as 'fixed height=256 width=448'. It replaces the recipe's."),
  TENSOR(
      "tensor",
      "WORDS",
      null,
      "Any of dtype, layout, mean and std, such as 'dtype=float16 layout=TCHW'."),
  FORMAT("format", "NAME", "parquet", "parquet or tfrecord."),
  ENCODING("encoding", "NAME", "raw", "raw, jpeg or png. The last two need uint8."),
  JPEG_QUALITY("jpegQuality", "N", "95", "From 1 to 100."),
  VIDEO_ROOT(
      "videoRoot", "FOLDER", null, "Where a manifest's relative paths start; else its own folder."),
  COLUMNS(
      "columns",
      "WORDS",
      null,
      "Maps a manifest's columns, such as 'video={id}.webm label={template}'."),
  LABEL_MAP(
      "labelMap",
      "FILE",
      null,
      "Class numbers: a JSON object, or a text file with one name a line."),
  CAPTIONS("captions", "FILE", null, "One caption a line, in the order of the videos."),
  IMAGES("images", "FILE", null, "One condition image a line, in the order of the videos."),
  CHARSET("charset", "NAME", null, "The encoding of text files, such as GBK; else it is detected."),
  LIMIT("limit", "N", null, "Takes only the first N videos."),
  SEED("seed", "N", "0", "Seeds random sampling, and the order of videos in shards."),
  DECODER("decoder", "NAMES", "auto", "auto, or decoders to try in order, such as nvdec,ffmpeg."),
  PLUGINS(
      "plugins",
      "JARS",
      null,
      "Plugin jars with commas between, or a folder of them; local or gs://."),
  HDR("hdr", "NAME", "keep", "What to do with HDR video: keep, tonemap or reject."),
  SQUARE_PIXELS("squarePixels", "", "false", "Stretches non-square pixels to square ones."),
  ON_DAMAGE("onDamage", "NAME", "fail", "fail, or salvage the frames that do decode."),
  VIDEO_TIMEOUT(
      "videoTimeoutSeconds",
      "N",
      null,
      "Time to plan a video, and again to decode it; else it grows with the work."),
  MAX_FAILED_FRACTION(
      "maxFailedFraction", "X", "0.1", "If more of the videos fail, the exit status is 1."),
  SHARD_MIB("shardMiB", "N", "256", "A shard's target size; less in a small job."),
  MAX_RECORD_MIB("maxRecordMiB", "N", "64", "A larger clip is cut along time into parts."),
  DRY_RUN("dryRun", "", "false", "Plans the job and says what it would write, but writes nothing."),
  RETRY_FAILED(
      "retryFailed", "", "false", "Tries again every video that failed in an earlier run."),
  OVERWRITE("overwrite", "", "false", "Replaces the dataset that is in the folder."),
  FUSE("fuse", "", "true", "Decodes, resizes and writes in one step; false gives each its own."),
  ISOLATE(
      "isolate",
      "",
      "false",
      "Reads videos in child processes from the start, not only after a crash."),
  GPU("gpu", "TYPE", null, "On Dataflow, asks for a GPU for the decode step, such as nvidia-l4."),
  VERBOSE("verbose", "", "false", "Shows logs and stack traces.");

  private final String key;
  private final String placeholder;
  private final @Nullable String defaultText;
  private final String help;

  Flag(String key, String placeholder, @Nullable String defaultText, String help) {
    this.key = key;
    this.placeholder = placeholder;
    this.defaultText = defaultText;
    this.help = help;
  }

  public static List<String> keys() {
    return Arrays.stream(values()).map(Flag::key).toList();
  }

  /** Returns its name without the dashes. */
  public String key() {
    return key;
  }

  /** Returns whether it is true or false, and so may stand without a value. */
  public boolean isSwitch() {
    return placeholder.isEmpty();
  }

  /** Returns how it is typed, such as {@code --seed=N}. */
  public String usage() {
    return isSwitch() ? toString() : this + "=" + placeholder;
  }

  public Optional<String> defaultText() {
    return Optional.ofNullable(defaultText);
  }

  public String help() {
    return help;
  }

  @Override
  public String toString() {
    return "--" + key;
  }
}
