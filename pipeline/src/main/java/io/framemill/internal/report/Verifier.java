package io.framemill.internal.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.RowList;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks a dataset's shards, rows, added columns, ledger and counts against each other. */
public final class Verifier {
  /** What the shards hold of one video. */
  private static final class Found {
    private final BitSet clips = new BitSet();
    private final Set<String> shards = new TreeSet<>();
  }

  private final Dataset dataset;
  private final Consumer<String> problems;
  private final Map<String, Found> videos = new HashMap<>();

  private final List<AddedColumn> columns = new ArrayList<>();

  private Verifier(Dataset dataset, Consumer<String> problems) {
    this.dataset = dataset;
    this.problems = problems;
  }

  /** Reads all of a dataset, and names each thing that is wrong. */
  public static void verify(Dataset dataset, Consumer<String> problems) throws IOException {
    Descriptor.Counts counts = dataset.descriptor().orElseThrow().counts();
    if (counts == null) {
      problems.accept("dataset.json: the last run did not finish; run the same command again");
      return;
    }
    Verifier verifier = new Verifier(dataset, problems);
    List<ShardLine> shards = new ArrayList<>();
    verifier.attempt("shards.jsonl", () -> shards.addAll(dataset.shardList()));
    verifier.compare("shards", counts.shards(), shards.size());
    verifier.compare("rows", counts.rows(), shards.stream().mapToLong(ShardLine::rows).sum());
    verifier.compare("bytes", counts.bytes(), shards.stream().mapToLong(ShardLine::bytes).sum());
    verifier.attempt("columns/", () -> verifier.findColumns(shards));
    verifier.checkShards(shards);
    for (RowList list : RowList.of(dataset)) {
      verifier.attempt("rows/", () -> list.read(line -> {}));
    }
    verifier.attempt("videos/", () -> verifier.checkLedger(counts));
  }

  @FunctionalInterface
  private interface Check {
    void run() throws IOException;
  }

  private void attempt(String subject, Check check) {
    try {
      check.run();
    } catch (IOException e) {
      problems.accept(subject + ": " + Words.cause(e));
    }
  }

  private void compare(String what, long stated, long found) {
    if (stated != found) {
      problems.accept(
          "dataset.json: it counts " + stated + " " + what + ", but there are " + found);
    }
  }

  private void checkShards(List<ShardLine> listed) throws IOException {
    Map<String, FileInfo> present =
        dataset.storage().list(dataset.path(Dataset.Folder.DATA)).stream()
            .collect(toMap(FileInfo::name, item -> item, (one, other) -> one, TreeMap::new));
    for (ShardLine line : listed) {
      String subject = "data/" + line.name();
      FileInfo file = present.remove(line.name());
      if (file == null) {
        problems.accept(
            subject + ": it is missing; run the same command again to make its rows anew");
      } else if (file.size() != line.bytes() || !dataset.checksum(file).equals(line.crc32c())) {
        problems.accept(
            subject
                + ": its size or checksum is not that of shards.jsonl; remove it, and run the same"
                + " command again");
      } else {
        attempt(subject, () -> checkRows(file, line));
      }
    }
    for (FileInfo stray : present.values()) {
      problems.accept("data/" + stray.name() + ": it is not in shards.jsonl");
      if (ShardFormat.BY_EXTENSION.containsKey(Locations.extension(stray.location()))) {
        attempt("data/" + stray.name(), () -> checkRows(stray, null));
      }
    }
  }

  private void checkRows(FileInfo shard, @Nullable ShardLine listed) throws IOException {
    List<RowHeader> rows = new ArrayList<>();
    try {
      dataset.read(shard, false, row -> rows.add(row.header()));
    } catch (RuntimeException e) {
      throw new IOException("its rows are not Framemill's", e);
    }
    if (listed != null) {
      checkCounts(listed, rows);
      Set<String> ids = rows.stream().map(RowHeader::viewId).collect(toSet());
      columns.forEach(
          column -> attempt("columns/" + column.name(), () -> checkColumn(column, listed, ids)));
    }
    Map<List<Object>, List<RowHeader>> clips =
        rows.stream()
            .collect(groupingBy(row -> List.of(row.video().videoId(), row.position().clip())));
    for (List<RowHeader> clip : clips.values()) {
      RowHeader first = clip.get(0);
      String subject =
          "data/"
              + shard.name()
              + ": clip "
              + first.position().clip()
              + " of "
              + Words.quoted(first.video().videoId());
      long distinct = clip.stream().map(RowHeader::position).distinct().count();
      if (distinct != (long) first.position().views() * first.position().parts()) {
        problems.accept(subject + " lacks a view or a part");
      }
      Found found = videos.computeIfAbsent(first.video().videoId(), id -> new Found());
      if (found.clips.get(first.position().clip()) || distinct != clip.size()) {
        problems.accept(subject + " stands twice; if the video is stale, run with --refresh");
      }
      found.clips.set(first.position().clip());
      found.shards.add(shard.name());
    }
  }

  private void findColumns(List<ShardLine> shards) throws IOException {
    for (AddedColumn column : AddedColumn.of(dataset)) {
      column
          .flaw(shards)
          .ifPresent(flaw -> problems.accept("columns/" + column.name() + ": " + flaw));
      columns.add(column);
    }
  }

  private void checkColumn(AddedColumn column, ShardLine shard, Set<String> ids)
      throws IOException {
    column.entries(shard).keySet().stream()
        .filter(id -> !ids.contains(id))
        .findFirst()
        .ifPresent(
            id ->
                problems.accept(
                    "columns/%s: its file for %s has %s, which that shard lacks; remove that file, and run annotate again"
                        .formatted(column.name(), shard.name(), Words.quoted(id))));
  }

  private void checkCounts(ShardLine listed, List<RowHeader> rows) {
    String subject = "data/" + listed.name();
    ShardLine.Items items = ShardLine.Items.NONE;
    for (RowHeader row : rows) {
      items = items.plus(row);
    }
    if (listed.rows() != rows.size()) {
      problems.accept(
          subject + ": it has " + rows.size() + " rows, but shards.jsonl says " + listed.rows());
    } else if (listed.items() != null && !listed.items().equals(items)) {
      problems.accept(
          subject + ": it has other items than shards.jsonl says; run again with --retryFailed");
    }
  }

  private void checkLedger(Descriptor.Counts counts) throws IOException {
    Set<String> seen = new HashSet<>();
    dataset.readLedger(
        line -> {
          String subject = "videos/: " + Words.quoted(line.videoId());
          Found found = requireNonNullElse(videos.remove(line.videoId()), new Found());
          if (!seen.add(line.videoId())) {
            problems.accept(subject + " has two lines");
          } else if (found.clips.cardinality() != line.clips()
              || !found.shards.equals(new TreeSet<>(line.shards()))) {
            problems.accept(
                subject
                    + " should have "
                    + Words.count(line.clips(), "clip")
                    + " in "
                    + line.shards()
                    + ", but has "
                    + found.clips.cardinality()
                    + " in "
                    + found.shards);
          }
        });
    videos
        .keySet()
        .forEach(
            video ->
                problems.accept(
                    "videos/: "
                        + Words.quoted(video)
                        + " has rows, but no line; run again with --retryFailed"));
    compare("videos", counts.videos(), seen.size());
  }
}
