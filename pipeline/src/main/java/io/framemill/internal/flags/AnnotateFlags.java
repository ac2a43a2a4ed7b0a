package io.framemill.internal.flags;

import io.framemill.UsageException;
import io.framemill.internal.annotate.AnnotateJob;
import io.framemill.internal.annotate.Annotation;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.plugin.PluginFiles;
import io.framemill.internal.plugin.PluginJars;
import io.framemill.internal.settings.KeepRule;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code annotate}. */
public final class AnnotateFlags {
  @Option(
      names = "--measure",
      paramLabel = "NAMES",
      description = "Measures to add, such as motion,sharpness or 'onnx model=FILE name=NAME'.")
  @Nullable String measure;

  @Option(
      names = "--captioner",
      paramLabel = "SPEC",
      description = "What writes each clip's caption, such as 'openai url=URL model=NAME'.")
  @Nullable Spec captioner;

  @Option(
      names = "--duplicates",
      description = "Marks the clips that are copies of others, in the column duplicate.")
  boolean duplicates;

  @Option(
      names = "--against",
      paramLabel = "DATASET",
      description = "Marks the copies of that dataset's clips instead, in the column leaked.")
  @Nullable String against;

  @Option(
      names = "--keep",
      paramLabel = "RULES",
      description = "Takes only the clips that pass all, by the measures that they have already.")
  @Nullable String keep;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Takes only the first N of those clips.")
  @Nullable Long limit;

  @Option(
      names = "--from",
      paramLabel = "PATH",
      description = "Imports a table by row id, or the edits in a folder that export wrote.")
  public @Nullable String from;

  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      description = "The columns of that table to import, such as rating,code:text; else all.")
  @Nullable String columns;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The encoding of that table; else UTF-8.")
  public @Nullable String charset;

  @Option(
      names = "--overwrite",
      description = "Replaces the columns of these names, once the new ones are made.")
  public boolean overwrite;

  @Option(
      names = "--retryFailed",
      description = "Tries again every clip that failed in an earlier run.")
  boolean retryFailed;

  @Option(
      names = "--maxFailedFraction",
      paramLabel = "X",
      description = "If more of the clips fail, the exit status is 1.")
  double maxFailedFraction = 0.1;

  @Option(
      names = "--dryRun",
      description = "Says what it would do, but writes nothing and pays for nothing.")
  public boolean dryRun;

  @Option(names = "--plugins", paramLabel = "JARS", description = ClipFlags.PLUGINS_HELP)
  @Nullable String plugins;

  @Option(
      names = "--videoTimeoutSeconds",
      paramLabel = "N",
      description = "Time to work on a clip, and to wait for its answer.")
  @Nullable Double timeoutSeconds;

  @Option(
      names = "--isolate",
      description = "Runs plugins in child processes from the start, not only after a crash.")
  boolean isolate;

  @Mixin public CommonFlags common = new CommonFlags();

  /** Returns the dataset that is named, once the flags are known to fit together. */
  public Dataset dataset() throws IOException {
    List<String> folders =
        common.otherWords.stream().filter(word -> !word.startsWith("--")).toList();
    if (folders.size() != 1) {
      throw new UsageException(
          "name one dataset's folder, and put specs in quotes; see 'framemill annotate --help'");
    }
    if (from == null && measure == null && captioner == null && !searches()) {
      throw new UsageException(
          "say what to add with --measure, --captioner, --duplicates or --from; see 'framemill"
              + " annotate --help'");
    }
    if (searches() && limit != null) {
      throw new UsageException(
          "--duplicates compares all clips with each other; leave --limit out");
    }
    if (searches() && (measure != null || captioner != null)) {
      throw new UsageException(
          "--duplicates goes without --measure and --captioner; run two commands");
    }
    if (from != null
        && (searches() || Stream.of(measure, captioner, keep, limit).anyMatch(Objects::nonNull))) {
      throw new UsageException(
          "--from goes without --measure, --captioner, --duplicates, --keep and --limit; run two"
              + " commands");
    }
    if (from == null && (columns != null || charset != null)) {
      throw new UsageException("--columns and --charset go with --from");
    }
    return Dataset.existing(common.storage(), Flags.outputFolder("the dataset", folders.get(0)));
  }

  public boolean searches() {
    return duplicates || against != null;
  }

  public Optional<Dataset> against() throws IOException {
    return against == null
        ? Optional.empty()
        : Optional.of(Dataset.existing(common.storage(), Flags.outputFolder("--against", against)));
  }

  public List<KeepRule> rules() {
    return ClipFlags.rules(keep);
  }

  public List<String> columns() {
    return columns == null ? List.of() : List.of(columns.strip().split("\\s*,\\s*"));
  }

  public Annotation.Wanted wanted() {
    PluginFiles files = new PluginFiles(common.storage(), PluginJars.of(common.storage(), plugins));
    return new Annotation.Wanted(
        ClipFlags.measures(measure, files),
        captioner == null ? null : files.pack(CaptionerFactory.class, captioner),
        rules(),
        files.jars());
  }

  public AnnotateJob.Options options() {
    return new AnnotateJob.Options(
        limit == null
            ? Long.MAX_VALUE
            : Flags.within("--limit", limit, 1, Double.POSITIVE_INFINITY),
        retryFailed,
        Flags.within("--maxFailedFraction", maxFailedFraction, 0, 1),
        ClipFlags.timeout(timeoutSeconds),
        isolate);
  }
}
