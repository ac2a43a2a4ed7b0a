package io.framemill.internal.columns;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.framemill.internal.Hashes;
import io.framemill.internal.JobException;
import io.framemill.internal.Json;
import io.framemill.internal.Parallel;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.shard.ParquetTable;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column's folder. It has a file for each shard, whose name has that shard's checksum, so that no
 * file counts beside other bytes than those that it was made of.
 */
public record AddedColumn(Dataset dataset, String folder, ColumnInfo info) implements Serializable {
  private static final String INFO = "column.json";
  private static final Pattern FILE_NAME =
      Pattern.compile("[0-9a-f]{21}-\\d+-\\d+\\.[0-9a-f]{8}\\.parquet");

  /**
   * Holds the costly values of clips that have changed or left, under names that no reader looks
   * for.
   */
  private static final String ASIDE = "aside";

  /** Says that a file's bytes were read, and are not a column's. */
  public static final class DamagedException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedException(FileInfo file, Exception cause) {
      super(
          file.location() + " is damaged; copy it again, or remove it and run annotate again",
          cause);
    }
  }

  /** Returns the columns that readers see, by name. */
  public static List<AddedColumn> of(Dataset dataset) throws IOException {
    return in(dataset, Dataset.Folder.COLUMNS);
  }

  /**
   * The same for a finished dataset, which is refused if any of their values would be overlooked.
   */
  public static List<AddedColumn> whole(Dataset dataset, List<ShardLine> shards)
      throws IOException {
    List<AddedColumn> columns = of(dataset);
    for (AddedColumn column : columns) {
      Optional<String> flaw = column.flaw(shards);
      if (flaw.isPresent()) {
        throw new JobException(column.folder + ": " + flaw.get());
      }
    }
    return columns;
  }

  /** Returns why it cannot be read beside some shards, and the way out, if it cannot. */
  public Optional<String> flaw(List<ShardLine> shards) throws IOException {
    if (isHalfReplaced()) {
      return Optional.of("annotate stopped while it replaced this column; run that command again");
    }
    return filesWithout(shards).stream()
        .findAny()
        .map(
            file ->
                file.name()
                    + " belongs to no shard of today's; run the dataset's job again with"
                    + " --retryFailed, which carries its values over");
  }

  public boolean isHalfReplaced() {
    return info.madeBy().equals(ColumnInfo.HALF_REPLACED);
  }

  /** Returns those that readers see, or the ones that are being made to replace them. */
  public static List<AddedColumn> in(Dataset dataset, Dataset.Folder parent) throws IOException {
    SortedMap<String, AddedColumn> columns = new TreeMap<>();
    dataset
        .storage()
        .list(
            dataset.path(parent),
            2,
            file -> {
              if (file.name().equals(INFO)) {
                AddedColumn column = read(dataset, file);
                columns.put(column.name(), column);
              }
            },
            locked -> {
              throw new AccessDeniedException(locked);
            });
    return List.copyOf(columns.values());
  }

  private static AddedColumn read(Dataset dataset, FileInfo file) throws IOException {
    ColumnInfo info = dataset.storage().read(file, ColumnInfo.class);
    String folder = Locations.parent(file.location());
    if (!Locations.name(folder).equals(info.name())) {
      throw new IOException(
          "%s is that of the column '%s'; give its folder that name again, or move the folder out of the dataset"
              .formatted(file.location(), info.name()));
    }
    return new AddedColumn(dataset, folder, info);
  }

  public static AddedColumn at(Dataset dataset, Dataset.Folder parent, ColumnInfo info) {
    return new AddedColumn(dataset, dataset.path(parent, info.name()), info);
  }

  public boolean isIn(Dataset.Folder parent) {
    return folder.equals(dataset.path(parent, name()));
  }

  public String name() {
    return info.name();
  }

  private static String fileName(ShardLine shard) {
    return shard.name().replaceFirst("\\.\\w+$", "." + shard.crc32c() + ".parquet");
  }

  /** Returns its files; a user's may lie beside them. */
  public List<FileInfo> files() throws IOException {
    return dataset.storage().list(folder).stream()
        .filter(file -> FILE_NAME.matcher(file.name()).matches())
        .toList();
  }

  List<FileInfo> filesAside() throws IOException {
    return dataset.storage().list(Locations.child(folder, ASIDE)).stream()
        .filter(file -> file.name().matches("[0-9a-f]{16}"))
        .toList();
  }

  /**
   * Puts what is left of an old file aside, or of one that is aside already, and removes the rest.
   */
  void setAside(FileInfo old, List<ColumnEntry> left, Turns turn) throws IOException {
    String location =
        Locations.child(
            Locations.child(folder, ASIDE),
            isAside(old) ? old.name() : Hashes.hex(old.name(), old.version()));
    if (!left.isEmpty()) {
      write(location, left, turn);
    }
    if (left.isEmpty() || !isAside(old)) {
      turn.requireOwn();
      dataset.storage().delete(old.location());
    }
  }

  static boolean isAside(FileInfo file) {
    return !FILE_NAME.matcher(file.name()).matches();
  }

  /** Returns those of its files whose shard has been rewritten or removed. */
  List<FileInfo> filesWithout(List<ShardLine> shards) throws IOException {
    Set<String> current = shards.stream().map(AddedColumn::fileName).collect(toSet());
    return files().stream().filter(file -> !current.contains(file.name())).toList();
  }

  /** Returns what it says of a shard's clips, by id. */
  public Map<String, ColumnEntry> entries(ShardLine shard) throws IOException {
    Optional<FileInfo> file = dataset.storage().stat(Locations.child(folder, fileName(shard)));
    Map<String, ColumnEntry> entries = new LinkedHashMap<>();
    if (file.isPresent()) {
      entries(file.get()).forEach(entry -> entries.put(entry.id(), entry));
    }
    return entries;
  }

  public List<ColumnEntry> entries(FileInfo file) throws IOException {
    byte[] bytes;
    try (InputStream in = dataset.storage().read(file)) {
      bytes = in.readAllBytes();
    }
    Field field = info.field();
    try {
      return ParquetTable.read(ColumnEntry.layout(info), bytes).stream()
          .map(cells -> ColumnEntry.ofCells(field, cells))
          .toList();
    } catch (IOException | RuntimeException e) {
      throw new DamagedException(file, e);
    }
  }

  /** Adds one entry or more to a shard's file, in one step. */
  public void add(ShardLine shard, Collection<ColumnEntry> more, Turns turn) throws IOException {
    // It is read anew, since a runner may have a second attempt under way.
    Map<String, ColumnEntry> all = entries(shard);
    more.forEach(entry -> all.merge(entry.id(), entry, (earlier, later) -> later.over(earlier)));
    write(Locations.child(folder, fileName(shard)), all.values(), turn);
  }

  /** Changes the entries of one of its files, in one step. */
  void change(FileInfo file, UnaryOperator<ColumnEntry> change, Turns turn) throws IOException {
    List<ColumnEntry> before = entries(file);
    List<ColumnEntry> after = before.stream().map(change).toList();
    if (!after.equals(before)) {
      write(file.location(), after, turn);
    }
  }

  private void write(String location, Collection<ColumnEntry> entries, Turns turn)
      throws IOException {
    Draft.fill(
        dataset.draft(location, Draft.Mode.REPLACE),
        out -> {
          ParquetTable.write(
              ColumnEntry.layout(info), entries.stream().map(ColumnEntry::cells).toList(), out);
          turn.requireOwn();
        });
  }

  /** Starts it without a value, in the place of whatever column its folder has. */
  public void create() throws IOException {
    remove();
    publish(info);
  }

  /**
   * Makes it a copy of a column with its settings, and removes that. If this is stopped, it can be
   * done again.
   */
  public void takeOver(AddedColumn next) throws IOException {
    publish(ColumnInfo.of(info.field(), ColumnInfo.HALF_REPLACED));
    removeFiles();
    copyIn(next.files(), folder);
    copyIn(next.filesAside(), Locations.child(folder, ASIDE));
    publish(info);
    next.remove();
  }

  private void copyIn(List<FileInfo> files, String target) throws IOException {
    Parallel.forEach(
        files,
        file -> {
          try (InputStream in = dataset.storage().read(file)) {
            Draft.fill(
                dataset.draft(Locations.child(target, file.name()), Draft.Mode.REPLACE),
                in::transferTo);
          }
        });
  }

  /** Keeps only its files for some shards, and takes those that it lacks from a column like it. */
  public void follow(List<ShardLine> shards, AddedColumn source) throws IOException {
    Parallel.forEach(filesWithout(shards), file -> dataset.storage().delete(file.location()));
    Set<String> lacking =
        shards.stream().map(AddedColumn::fileName).collect(toCollection(HashSet::new));
    files().forEach(file -> lacking.remove(file.name()));
    if (source.exists()) {
      copyIn(
          source.files().stream().filter(file -> lacking.contains(file.name())).toList(), folder);
    }
  }

  /** Returns whether its folder has a column with just its settings. */
  public boolean exists() throws IOException {
    Optional<FileInfo> file = dataset.storage().stat(Locations.child(folder, INFO));
    return file.isPresent() && dataset.storage().read(file.get(), ColumnInfo.class).equals(info);
  }

  private void publish(ColumnInfo content) throws IOException {
    dataset.put(Locations.child(folder, INFO), Json.pretty(content), Draft.Mode.REPLACE);
  }

  private void removeFiles() throws IOException {
    Parallel.forEach(
        Stream.concat(files().stream(), filesAside().stream()).toList(),
        file -> dataset.storage().delete(file.location()));
  }

  /** Hides it in one step, and then removes its files. */
  public void remove() throws IOException {
    dataset.storage().delete(Locations.child(folder, INFO));
    removeFiles();
    if (Locations.isLocal(folder)) {
      // It stays if a user has files in it.
      LocalPaths.path(folder).resolve(ASIDE).toFile().delete();
      LocalPaths.path(folder).toFile().delete();
    }
  }
}
