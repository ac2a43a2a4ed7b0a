package io.framemill.internal.columns;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Ledger;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Brings columns up to date with shards that were rewritten, or whose rows were made anew in
 * others. A value goes wherever its clip is now, if that has the same frames. The old files are
 * removed last, so any step may be killed or repeated.
 */
public record CarryOver(Dataset dataset, String run) implements Serializable {
  /** A file whose shard is no longer there. */
  public record OldFile(AddedColumn column, FileInfo file) implements Serializable {}

  /** Entries of such a file on their way. */
  public record Entries(AddedColumn column, List<ColumnEntry> entries) implements Serializable {
    public long values() {
      return entries.stream().filter(entry -> entry.value() != null).count();
    }
  }

  public List<AddedColumn> columns() throws IOException {
    return Stream.concat(
            AddedColumn.of(dataset).stream(),
            AddedColumn.in(dataset, Dataset.Folder.NEXT_COLUMNS).stream())
        .toList();
  }

  public List<OldFile> oldFiles() throws IOException {
    List<OldFile> old = new ArrayList<>();
    List<ShardLine> shards = dataset.shardList();
    for (AddedColumn column : columns()) {
      column.filesWithout(shards).forEach(file -> old.add(new OldFile(column, file)));
    }
    return old;
  }

  /** Returns an old file's entries by the file of the ledger that knows their videos. */
  public Map<String, Entries> byLedgerFile(OldFile old, Reporter reporter) throws IOException {
    Map<String, Entries> dealt = new HashMap<>();
    UnaryOperator<String> fileOf = Ledger.filesOfVideos(dataset);
    try {
      old.column
          .entries(old.file)
          .forEach(
              entry -> add(dealt, fileOf.apply(RowHeader.videoOf(entry.id())), old.column, entry));
    } catch (AddedColumn.DamagedException e) {
      reporter.note(
          "Warning: "
              + old.file.location()
              + " was damaged, so its values are gone; run annotate again");
    }
    return dealt;
  }

  /** Hands those entries to each shard that has rows of their videos. */
  public void byShard(
      String ledgerFile, Iterable<Entries> arrived, BiConsumer<ShardLine, Entries> shards)
      throws IOException {
    Map<String, List<String>> ofVideo = new HashMap<>();
    Optional<FileInfo> file =
        dataset.storage().stat(dataset.path(Dataset.Folder.VIDEOS, ledgerFile));
    if (file.isPresent()) {
      dataset.readLines(
          file.get(), LedgerLine.class, line -> ofVideo.put(line.videoId(), line.shards()));
    }
    Map<String, ShardLine> listed =
        dataset.shardList().stream().collect(toMap(ShardLine::name, shard -> shard));
    for (Entries some : arrived) {
      Map<String, Entries> dealt = new HashMap<>();
      some.entries.forEach(
          entry ->
              ofVideo
                  .getOrDefault(RowHeader.videoOf(entry.id()), List.of())
                  .forEach(shard -> add(dealt, shard, some.column, entry)));
      dealt.forEach((shard, entries) -> shards.accept(requireNonNull(listed.get(shard)), entries));
    }
  }

  private static void add(
      Map<String, Entries> dealt, String key, AddedColumn column, ColumnEntry entry) {
    dealt.computeIfAbsent(key, any -> new Entries(column, new ArrayList<>())).entries.add(entry);
  }

  /** Stores the entries whose frames a shard has, and returns how many values those are. */
  public long restore(ShardLine shard, List<Entries> arrived) throws IOException {
    Map<String, String> hashes =
        FramesHash.of(
            dataset,
            shard,
            arrived.stream()
                .flatMap(some -> some.entries.stream())
                .map(ColumnEntry::id)
                .collect(toSet()));
    long values = 0;
    for (var column : arrived.stream().collect(groupingBy(Entries::column)).entrySet()) {
      Entries fitting =
          new Entries(
              column.getKey(),
              column.getValue().stream()
                  .flatMap(some -> some.entries.stream())
                  .filter(entry -> entry.framesHash().equals(hashes.get(entry.id())))
                  .toList());
      values += fitting.values();
      if (!fitting.entries.isEmpty()) {
        fitting.column.add(shard, fitting.entries, new Turns(dataset, run));
      }
    }
    return values;
  }

  /**
   * Removes the old files, and the columns that are left without any.
   *
   * @param inRows the names of the rows' own values, which take the place of such columns
   */
  public void finish(Set<String> inRows) throws IOException {
    new Turns(dataset, run).requireOwn();
    List<OldFile> old = oldFiles();
    Parallel.forEach(old, each -> dataset.storage().delete(each.file.location()));
    for (AddedColumn column : columns()) {
      if (inRows.contains(column.name()) || column.files().isEmpty()) {
        column.remove();
      }
    }
  }
}
