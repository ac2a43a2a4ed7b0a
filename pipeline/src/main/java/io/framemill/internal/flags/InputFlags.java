package io.framemill.internal.flags;

import static java.util.Objects.requireNonNullElse;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.input.InputSpec;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Spec;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which videos there are. */
public final class InputFlags {
  private static final String INPUT_HELP =
      "A video, folder, glob, archive or manifest: a path, or a file, gs, s3 or http(s) URL.";

  @Option(names = "--input", paramLabel = "PATH", description = INPUT_HELP)
  public @Nullable String input;

  @Option(
      names = "--videoRoot",
      paramLabel = "FOLDER",
      description = "Where a manifest's relative paths start; else its own folder.")
  @Nullable String videoRoot;

  @Option(
      names = "--columns",
      paramLabel = "WORDS",
      description = "Maps a manifest's columns, such as 'video={id}.webm label={template}'.")
  @Nullable String columns;

  @Option(
      names = "--jq",
      paramLabel = "FILTER",
      description = "Makes none, one or many rows of each row of a manifest, or of its one object.")
  @Nullable String jq;

  @Option(
      names = "--videoExtensions",
      paramLabel = "NAMES",
      description =
          "Extensions to try in order for a name that is not there, such as mp4,mkv,webm.")
  @Nullable String videoExtensions;

  @Option(
      names = "--sidecars",
      description = "Reads NAME.txt beside a video as its caption, and NAME.json as its row.")
  @Nullable Boolean sidecars;

  @Option(
      names = "--labelMap",
      paramLabel = "FILE",
      description =
          "Class numbers: a JSON object, an id,name table, or names a line, numbered or not.")
  @Nullable String labelMap;

  @Option(
      names = "--captions",
      paramLabel = "FILE",
      description = "One caption a line, in the order of the videos.")
  @Nullable String captions;

  @Option(
      names = "--images",
      paramLabel = "FILE",
      description = "One condition image a line, in the order of the videos.")
  @Nullable String images;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description =
          "The encoding of all text files without a byte order mark, such as GBK; else UTF-8.")
  @Nullable String charset;

  @Option(names = "--limit", paramLabel = "N", description = "Takes only the first N videos.")
  @Nullable Long limit;

  @Option(
      names = "--idPrefix",
      paramLabel = "NAME",
      description = "Starts each id with NAME/, so that several inputs can share a dataset.")
  @Nullable String idPrefix;

  public InputSpec spec(Storage storage, boolean sidecarsByDefault) {
    if (input == null) {
      throw new UsageException("--input=PATH is required. " + INPUT_HELP);
    }
    return new InputSpec(
        VideoLocation.ofTyped(input),
        videoRoot == null ? null : VideoLocation.ofTyped(videoRoot),
        Flags.parsed("--columns", requireNonNullElse(columns, ""), Spec::parseWords),
        jq,
        extensions(),
        requireNonNullElse(sidecars, sidecarsByDefault),
        Flags.location(labelMap),
        Flags.location(captions),
        Flags.location(images),
        Flags.charset(charset),
        limit == null
            ? Long.MAX_VALUE
            : Flags.within("--limit", limit, 1, Double.POSITIVE_INFINITY),
        idPrefix == null ? "" : Locations.child(idPrefix, ""),
        storage);
  }

  private List<String> extensions() {
    if (videoExtensions == null) {
      return List.of();
    }
    List<String> names =
        Pattern.compile("[,\\s]+")
            .splitAsStream(videoExtensions)
            .filter(name -> !name.isEmpty())
            .map(name -> name.replaceFirst("^\\*?\\.", ""))
            .toList();
    if (!names.stream().allMatch(name -> name.matches("\\w+(\\.\\w+)*+"))) {
      throw new UsageException(
          "--videoExtensions must be a list such as mp4,mkv,webm, not "
              + Words.quoted(videoExtensions));
    }
    return names;
  }
}
