package io.framemill.internal.report;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.history.LedgerLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A finished dataset in a few lines. */
public final class Summary {
  /** How the GPU decoder says that the machine has none. That is no news to its owner. */
  private static final String NO_GPU = "no NVIDIA GPU";

  private Summary() {}

  public static List<String> of(String root, Descriptor.Counts counts) {
    List<String> lines = new ArrayList<>();
    lines.add(
        root
            + ": "
            + Words.count(counts.rows(), "row")
            + " in "
            + Words.count(counts.shards(), "shard")
            + ", "
            + Words.bytes(counts.bytes()));
    String statuses =
        Arrays.stream(LedgerLine.Status.values())
            .map(String::valueOf)
            .filter(counts.statuses()::containsKey)
            .map(status -> counts.statuses().get(status) + " " + status)
            .collect(joining(", "));
    lines.add(
        Words.count(counts.videos(), "video")
            + ": "
            + statuses
            + (counts.warned() > 0 ? "; " + counts.warned() + " with warnings in videos/" : ""));
    counts.reasons().entrySet().stream()
        .sorted(comparingLong(reason -> -reason.getValue().videos()))
        .forEach(reason -> lines.add(line(reason.getKey(), reason.getValue())));
    counts.warnings().values().stream()
        .sorted(comparingLong(warning -> -warning.videos()))
        .forEach(warning -> lines.add(line("warning", warning)));
    if (!counts.dropped().isEmpty()) {
      lines.add("Clips dropped for failing " + withCounts(counts.dropped()));
    }
    if (!counts.decoders().isEmpty()) {
      lines.add("Decoded by " + withCounts(counts.decoders()));
    }
    counts
        .fallbacks()
        .forEach(
            (decoder, group) -> {
              if (!group.example().startsWith(NO_GPU)) {
                lines.add(
                    "  not by "
                        + decoder
                        + " ("
                        + group.videos()
                        + "), for instance: "
                        + group.example());
              }
            });
    return lines;
  }

  private static String line(String kind, Descriptor.Group videos) {
    return String.format(
        Locale.ROOT, "  %-17s %6d  such as %s", kind, videos.videos(), videos.example());
  }

  /** Returns what a run did with the dataset's videos that it was not given, if there were any. */
  public static Optional<String> ofUnlisted(Descriptor.LastRun run) {
    if (run.pruned() > 0) {
      return Optional.of("Pruned " + Words.count(run.pruned(), "video"));
    }
    return run.unlisted() == 0
        ? Optional.empty()
        : Optional.of(
            "The dataset keeps "
                + Words.count(run.unlisted(), "video")
                + " that this input does not list; --prune removes such videos");
  }

  private static String withCounts(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> count.getKey() + " (" + count.getValue() + ")")
        .collect(joining(", "));
  }
}
