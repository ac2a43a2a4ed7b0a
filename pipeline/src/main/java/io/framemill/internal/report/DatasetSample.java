package io.framemill.internal.report;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The shapes and lengths in a dataset, from a sample of its shards. Each shard is a fair sample.
 *
 * @param sampled how many rows were looked at
 * @param shapes rows by dtype, layout and shape
 * @param seconds the length of each row's video, once for each video, rising
 * @param examples the first rows of some videos, with their pixels
 */
public record DatasetSample(
    Descriptor descriptor,
    long sampled,
    Map<String, Long> shapes,
    double[] seconds,
    List<Example> examples) {
  private static final int MAX_ROWS = 20_000;
  private static final int MAX_SHARDS = 64;
  private static final int MAX_FRAMES = 8;

  /**
   * A row with some of its frames as 8-bit RGB, and the frame numbers of its video's other rows.
   */
  public record Example(RowHeader header, Map<Integer, RgbImage> frames, List<int[]> siblings) {}

  public static DatasetSample of(Dataset dataset, int exampleCount) throws IOException {
    Descriptor descriptor = dataset.descriptor().orElseThrow();
    TensorFormat tensor =
        TensorFormat.of(Spec.parseWords(descriptor.settings().getOrDefault("tensor", "")));
    List<FileInfo> shards = dataset.list(Dataset.Folder.DATA).stream().limit(MAX_SHARDS).toList();
    List<RowHeader> headers = new ArrayList<>();
    for (int i = 0; i < shards.size() && headers.size() < MAX_ROWS; i++) {
      dataset.read(shards.get(i), false, row -> headers.add(row.header()));
    }
    Map<String, List<RowHeader>> byVideo =
        headers.stream().collect(groupingBy(header -> header.video().videoId()));
    Map<String, Example> examples = new TreeMap<>();
    for (int i = 0; i < shards.size() && examples.size() < exampleCount; i++) {
      dataset.read(
          shards.get(i),
          true,
          row -> {
            String video = row.header().video().videoId();
            if (examples.size() < exampleCount && !examples.containsKey(video)) {
              examples.put(
                  video,
                  new Example(
                      row.header(),
                      frames(row, tensor),
                      byVideo.getOrDefault(video, List.of()).stream()
                          .map(RowHeader::frameIndices)
                          .toList()));
            }
          });
    }
    return new DatasetSample(
        descriptor,
        headers.size(),
        headers.stream().collect(groupingBy(RowHeader::describeShape, TreeMap::new, counting())),
        byVideo.values().stream()
            .map(rows -> rows.get(0).video())
            .mapToDouble(video -> video.frames() / Math.max(1e-3, video.fps()))
            .sorted()
            .toArray(),
        List.copyOf(examples.values()));
  }

  private static Map<Integer, RgbImage> frames(Row row, TensorFormat tensor) throws IOException {
    Map<Integer, RgbImage> frames = new TreeMap<>();
    int count = Math.min(MAX_FRAMES, row.header().frames());
    for (int i = 0; i < count; i++) {
      int slot = (int) ((long) i * (row.header().frames() - 1) / Math.max(1, count - 1));
      frames.put(slot, Thumbnails.of(row.encoding().picture(row, slot, tensor)));
    }
    return frames;
  }

  /** Returns the commonest shapes first. */
  public List<Map.Entry<String, Long>> commonShapes() {
    return shapes.entrySet().stream()
        .sorted(comparingLong(shape -> -shape.getValue()))
        .limit(8)
        .toList();
  }

  /** Returns what {@code framemill inspect} prints. */
  public List<String> lines(String root) {
    Descriptor.Counts counts = descriptor.counts();
    List<String> lines =
        new ArrayList<>(
            counts == null
                ? List.of(root + ": not complete; its last run is under way, or was stopped")
                : Summary.of(root, counts));
    lines.add("Settings");
    descriptor
        .settings()
        .forEach((flag, value) -> lines.add(String.format(Locale.ROOT, "  %-13s %s", flag, value)));
    if (sampled > 0) {
      lines.add("Shapes, of " + Words.count(sampled, "row"));
      commonShapes()
          .forEach(
              shape ->
                  lines.add(
                      String.format(Locale.ROOT, "  %6d  %s", shape.getValue(), shape.getKey())));
      lines.add(
          "Video lengths: "
              + Words.duration(seconds[0])
              + " to "
              + Words.duration(seconds[seconds.length - 1])
              + ", median "
              + Words.duration(seconds[seconds.length / 2]));
    }
    return lines;
  }
}
