package io.framemill.internal.columns;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Parallel;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Brings columns up to date with shards that were rewritten, or whose rows were made anew in
 * others. A value goes wherever its clip is now, if that has the same frames. A {@linkplain
 * ColumnInfo#isCostly costly} one that finds no such clip is put aside, and each later run tries
 * again: its video may only have failed this time. Old files are removed last, so any step may be
 * killed or repeated.
 */
public record CarryOver(Dataset dataset, String run) implements Serializable {
  /** Few and large elements suit a runner, but all of a share is in memory. */
  private static final int SHARES = 16;

  private static final int MOST_FILES_A_SHARE = 128;

  /** A file that is aside, or whose shard is no longer there. */
  public record OldFile(AddedColumn column, FileInfo file) implements Serializable {}

  /** Entries of such a file on their way. */
  public record Entries(OldFile from, List<ColumnEntry> entries) implements Serializable {}

  /** All that one step hands to one key of the next. */
  public record Load(List<Entries> all) implements Serializable {}

  /** The clips of an old file whose entries have found their place. */
  public record Placed(OldFile from, List<String> ids) implements Serializable {}

  /** The values that have lost their clips in this run. */
  public record Losses(long removed, long aside) implements Serializable {
    public Losses plus(Losses other) {
      return new Losses(removed + other.removed, aside + other.aside);
    }
  }

  public List<AddedColumn> columns() throws IOException {
    List<AddedColumn> all = new ArrayList<>();
    for (Dataset.Folder parent :
        List.of(Dataset.Folder.COLUMNS, Dataset.Folder.NEXT_COLUMNS, Dataset.Folder.SIGNATURES)) {
      all.addAll(AddedColumn.in(dataset, parent));
    }
    return all;
  }

  /** Returns the old files, in shares for one thread each. */
  public List<List<OldFile>> oldFiles() throws IOException {
    List<OldFile> old = new ArrayList<>();
    List<ShardLine> shards = dataset.shardList();
    for (AddedColumn column : columns()) {
      Stream.concat(column.filesWithout(shards).stream(), column.filesAside().stream())
          .forEach(file -> old.add(new OldFile(column, file)));
    }
    int size = Math.min(MOST_FILES_A_SHARE, old.size() / SHARES + 1);
    return IntStream.iterate(0, from -> from < old.size(), from -> from + size)
        .mapToObj(from -> List.copyOf(old.subList(from, Math.min(old.size(), from + size))))
        .toList();
  }

  /** Returns some old files' entries by the file of the ledger that knows their videos. */
  public Map<String, Load> byLedgerFile(List<OldFile> share, Reporter reporter) throws IOException {
    UnaryOperator<String> fileOf = Ledger.filesOfVideos(dataset);
    return deal(
        Parallel.map(share, old -> new Entries(old, read(old, reporter))),
        video -> List.of(fileOf.apply(video)));
  }

  private static List<ColumnEntry> read(OldFile old, Reporter reporter) throws IOException {
    try {
      return old.column.entries(old.file);
    } catch (AddedColumn.DamagedException e) {
      reporter.note(
          "Warning: "
              + old.file.location()
              + " was damaged, so its values are gone; run annotate again");
      return List.of();
    }
  }

  /** Returns those entries by each shard that has rows of their videos. */
  public Map<ShardLine, Load> byShard(String ledgerFile, Iterable<Load> arrived)
      throws IOException {
    Map<String, ShardLine> listed =
        dataset.shardList().stream().collect(toMap(ShardLine::name, shard -> shard));
    Map<String, List<ShardLine>> ofVideo = new HashMap<>();
    Optional<FileInfo> file =
        dataset.storage().stat(dataset.path(Dataset.Folder.VIDEOS, ledgerFile));
    if (file.isPresent()) {
      dataset.readLines(
          file.get(),
          LedgerLine.class,
          line ->
              ofVideo.put(
                  line.videoId(),
                  line.shards().stream().map(name -> requireNonNull(listed.get(name))).toList()));
    }
    return deal(unpack(arrived), video -> ofVideo.getOrDefault(video, List.of()));
  }

  private static List<Entries> unpack(Iterable<Load> loads) {
    return StreamSupport.stream(loads.spliterator(), false)
        .flatMap(load -> load.all.stream())
        .toList();
  }

  private static <K> Map<K, Load> deal(List<Entries> all, Function<String, List<K>> keysOfVideo) {
    Map<K, Load> loads = new HashMap<>();
    for (Entries some : all) {
      Map<K, List<ColumnEntry>> dealt = new HashMap<>();
      some.entries.forEach(
          entry ->
              keysOfVideo
                  .apply(RowHeader.videoOf(entry.id()))
                  .forEach(key -> dealt.computeIfAbsent(key, any -> new ArrayList<>()).add(entry)));
      dealt.forEach(
          (key, entries) ->
              loads
                  .computeIfAbsent(key, any -> new Load(new ArrayList<>()))
                  .all
                  .add(new Entries(some.from, entries)));
    }
    return loads;
  }

  /** Stores the entries whose frames a shard has, unless it has a later one. */
  public List<Placed> restore(ShardLine shard, Iterable<Load> arrived) throws IOException {
    // What was put aside is the oldest, and so comes last.
    List<Entries> all =
        unpack(arrived).stream()
            .sorted(comparing(some -> AddedColumn.isAside(some.from.file)))
            .toList();
    Map<AddedColumn, Map<String, ColumnEntry>> present = new HashMap<>();
    for (AddedColumn column : all.stream().map(some -> some.from.column).collect(toSet())) {
      present.put(column, column.entries(shard));
    }
    Map<String, String> hashes = hashes(shard, all, present.values());
    Map<AddedColumn, List<ColumnEntry>> toAdd = new HashMap<>();
    List<Placed> placed = new ArrayList<>();
    for (Entries some : all) {
      List<ColumnEntry> fitting =
          some.entries.stream()
              .filter(entry -> entry.framesHash().equals(hashes.get(entry.id())))
              .toList();
      for (ColumnEntry entry : fitting) {
        if (requireNonNull(present.get(some.from.column)).putIfAbsent(entry.id(), entry) == null) {
          toAdd.computeIfAbsent(some.from.column, any -> new ArrayList<>()).add(entry);
        }
      }
      placed.add(new Placed(some.from, fitting.stream().map(ColumnEntry::id).toList()));
    }
    for (Map.Entry<AddedColumn, List<ColumnEntry>> column : toAdd.entrySet()) {
      column.getKey().add(shard, column.getValue(), turn());
    }
    return placed;
  }

  /** Reads the shard only for clips whose hashes none of its column files has. */
  private Map<String, String> hashes(
      ShardLine shard, List<Entries> wanted, Collection<Map<String, ColumnEntry>> present)
      throws IOException {
    Map<String, String> hashes = new HashMap<>();
    present.forEach(
        column ->
            column.values().stream()
                .filter(entry -> !entry.framesHash().isEmpty())
                .forEach(entry -> hashes.put(entry.id(), entry.framesHash())));
    Set<String> unknown =
        wanted.stream()
            .flatMap(some -> some.entries.stream())
            .map(ColumnEntry::id)
            .filter(id -> !hashes.containsKey(id))
            .collect(toSet());
    hashes.putAll(unknown.isEmpty() ? Map.of() : FramesHash.of(dataset, shard, unknown));
    return hashes;
  }

  /** Clears an old file away, given all that was placed of it. */
  public Losses clear(Iterable<Placed> placed, Reporter reporter) throws IOException {
    OldFile old = placed.iterator().next().from;
    Set<String> ids = new HashSet<>();
    placed.forEach(some -> ids.addAll(some.ids));
    boolean wasAside = AddedColumn.isAside(old.file);
    Optional<FileInfo> file = dataset.storage().stat(old.file.location());
    if (file.isEmpty() || (wasAside && ids.isEmpty())) {
      return new Losses(0, 0);
    }
    List<ColumnEntry> left =
        read(new OldFile(old.column, file.get()), reporter).stream()
            .filter(entry -> entry.value() != null && !ids.contains(entry.id()))
            .toList();
    boolean keeps = old.column.info().isCostly();
    old.column.setAside(old.file, keeps ? left : List.of(), turn());
    boolean isSeen = !old.column.isIn(Dataset.Folder.SIGNATURES);
    return new Losses(keeps || !isSeen ? 0 : left.size(), keeps && !wasAside ? left.size() : 0);
  }

  /**
   * Removes the columns that have nothing left, and says what was lost.
   *
   * @param inRows the names of the rows' own values, which take the place of such columns
   */
  public void finish(Losses losses, Set<String> inRows, Reporter reporter) throws IOException {
    turn().requireOwn();
    for (AddedColumn column : columns()) {
      if (column.info().equals(ColumnInfo.DUPLICATE)) {
        Succession.fillGaps(column, turn());
      }
      if (inRows.contains(column.name())
          || (column.files().isEmpty() && column.filesAside().isEmpty())) {
        column.remove();
      }
    }
    if (losses.removed + losses.aside > 0) {
      reporter.note(
          "The added columns lose %s of clips that have changed or left; annotate makes what is missing%s"
              .formatted(
                  Words.count(losses.removed + losses.aside, "value"),
                  losses.aside == 0
                      ? ""
                      : ". Captions and imported values come back if their clips do"));
    }
  }

  private Turns turn() {
    return new Turns(dataset, run);
  }
}
