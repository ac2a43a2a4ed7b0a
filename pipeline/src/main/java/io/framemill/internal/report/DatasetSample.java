package io.framemill.internal.report;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.ColumnTally;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The rows of some of a dataset's shards, without their pixels. Each shard is a fair sample.
 *
 * @param byShard the rows by their shard's name, with the values of added columns but their videos'
 *     captions
 * @param added what those columns say, by the same names
 */
public record DatasetSample(
    Descriptor descriptor, SortedMap<String, List<Row>> byShard, Map<String, ShardColumns> added) {
  // These keep the command quick on a dataset of any size.
  private static final int MAX_ROWS = 20_000;
  private static final int MAX_SHARDS = 64;

  public static DatasetSample of(Dataset dataset) throws IOException {
    SortedMap<String, List<Row>> byShard = new TreeMap<>();
    Map<String, ShardColumns> added = new HashMap<>();
    Descriptor descriptor = dataset.descriptor().orElseThrow();
    // Until a run ends, its list of shards may not be that of the files.
    List<AddedColumn> columns = descriptor.complete() ? AddedColumn.of(dataset) : List.of();
    Map<String, ShardLine> listed =
        columns.isEmpty()
            ? Map.of()
            : dataset.shardList().stream().collect(toMap(ShardLine::name, shard -> shard));
    int rows = 0;
    for (FileInfo shard : dataset.list(Dataset.Folder.DATA)) {
      if (rows < MAX_ROWS && byShard.size() < MAX_SHARDS) {
        List<Row> light = new ArrayList<>();
        ShardColumns ofShard =
            listed.containsKey(shard.name())
                ? ShardColumns.read(columns, listed.get(shard.name()))
                : ShardColumns.NONE;
        dataset.read(shard, false, row -> light.add(ofShard.withValues(row).light()));
        added.put(shard.name(), ofShard);
        byShard.put(shard.name(), light);
        rows += light.size();
      }
    }
    return new DatasetSample(descriptor, byShard, added);
  }

  /** Returns what the added columns say of any shard, be it in the sample or not. */
  ShardColumns added(Dataset dataset, String shard) throws IOException {
    if (added.containsKey(shard) || added.values().stream().allMatch(ShardColumns.NONE::equals)) {
      return added.getOrDefault(shard, ShardColumns.NONE);
    }
    Optional<ShardLine> listed =
        dataset.shardList().stream().filter(line -> line.name().equals(shard)).findAny();
    return listed.isEmpty()
        ? ShardColumns.NONE
        : ShardColumns.read(AddedColumn.of(dataset), listed.get());
  }

  Map<ColumnInfo, ColumnTally> tallies() {
    Map<ColumnInfo, ColumnTally> tallies = new LinkedHashMap<>();
    added
        .values()
        .forEach(
            shard ->
                shard
                    .entries()
                    .forEach(
                        (column, entries) ->
                            entries
                                .values()
                                .forEach(
                                    tallies.computeIfAbsent(column, any -> new ColumnTally())
                                        ::add)));
    return tallies;
  }

  /** Returns the lines that say how many of its clips each added column covers. */
  Map<ColumnInfo, List<String>> columns() {
    long views = rows().filter(row -> row.position().part() == 0).count();
    Map<ColumnInfo, List<String>> lines = new LinkedHashMap<>();
    tallies().forEach((column, tally) -> lines.put(column, tally.lines(column.name(), views)));
    return lines;
  }

  Stream<RowHeader> rows() {
    return byShard.values().stream().flatMap(List::stream).map(Row::header);
  }

  /** Returns the first row of each clip. */
  Stream<Row> clips() {
    return byShard.values().stream()
        .flatMap(List::stream)
        .filter(row -> row.header().position().view() == 0 && row.header().position().part() == 0);
  }

  /** Returns each video once, in the order of the rows. */
  Collection<VideoMetadata> videos() {
    Map<String, VideoMetadata> videos = new LinkedHashMap<>();
    rows().forEach(row -> videos.putIfAbsent(row.video().videoId(), row.video()));
    return videos.values();
  }

  /** Returns the length of each video, rising. */
  double[] seconds() {
    return videos().stream()
        .mapToDouble(video -> video.frames() / Math.max(1e-3, video.fps()))
        .sorted()
        .toArray();
  }

  Set<String> measures() {
    return clips()
        .flatMap(row -> row.numbers().keySet().stream())
        .collect(toCollection(TreeSet::new));
  }

  /** Returns the clips that have a value of a measure. */
  Stream<Row> clipsWith(String measure) {
    return clips().filter(clip -> clip.numbers().containsKey(measure));
  }

  /** Returns each clip's value of a measure, rising. */
  double[] values(String measure) {
    return clipsWith(measure)
        .mapToDouble(clip -> requireNonNull(clip.numbers().get(measure)))
        .sorted()
        .toArray();
  }

  /** Returns how many rows have each of the commonest dtypes, layouts and shapes. */
  List<Map.Entry<String, Long>> commonShapes() {
    return rows()
        .collect(groupingBy(RowHeader::describeShape, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .sorted(comparingLong(shape -> -shape.getValue()))
        .limit(8)
        .toList();
  }

  /** Returns what {@code framemill inspect} prints. */
  public List<String> lines(String root, Inspection figures) {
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

    if (figures.videoSeconds() != null) {
      lines.add("Shapes, of " + Words.count(figures.sampledRows(), "row"));
      figures
          .shapes()
          .forEach(
              (shape, rows) -> lines.add(String.format(Locale.ROOT, "  %6d  %s", rows, shape)));
      lines.add("Video lengths: " + figures.videoSeconds().spelled(Words::duration));
    }
    columns()
        .forEach(
            (column, tally) -> {
              lines.add("Column " + tally.get(0) + "; by " + column.madeBy());
              lines.addAll(tally.subList(1, tally.size()));
            });
    figures
        .measures()
        .forEach(
            (name, spread) -> lines.add("Measure " + name + ": " + spread.spelled(Words::rounded)));
    return lines;
  }
}
