package io.framemill.internal.annotate;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.SourceCrop;
import io.framemill.internal.row.SourceFact;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.tensor.SoundTensor;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a command's columns are written. One that replaces another is made out of sight, and takes
 * that one's place only once it has turned out well.
 */
final class Targets {
  /** Keys of a Python item, and of a line of an export, that are no columns of a row. */
  private static final Set<String> OF_READERS =
      Set.of(
          "annotation",
          "file_name",
          "prompt",
          "source_seconds",
          "frames",
          "fps",
          "height",
          "width");

  private final Dataset dataset;
  private final boolean overwrite;
  private final List<AddedColumn> present;
  private final List<AddedColumn> begun;
  private final List<ShardLine> shards;
  private final Set<String> inRows;
  private final List<AddedColumn> chosen = new ArrayList<>();
  private final Set<AddedColumn> toCreate = new HashSet<>();

  Targets(Dataset dataset, boolean overwrite) throws IOException {
    this.dataset = dataset;
    this.overwrite = overwrite;
    present = AddedColumn.of(dataset);
    begun = AddedColumn.in(dataset, Dataset.Folder.NEXT_COLUMNS);
    shards = dataset.shardList();
    inRows = Selection.storedValues(dataset).stream().map(Value::name).collect(toSet());
  }

  /**
   * Returns the columns that the dataset has, once all but those being replaced are known to be
   * whole.
   */
  List<AddedColumn> present() throws IOException {
    for (AddedColumn column : present) {
      Optional<String> flaw = column.flaw(shards);
      if (flaw.isPresent() && replaced().noneMatch(column::equals)) {
        throw new JobException(column.folder() + ": " + flaw.get());
      }
    }
    return present;
  }

  /** Returns the field of a column that people have given before, which more values have to fit. */
  Optional<Field> imported(String name) {
    return present.stream()
        .map(AddedColumn::info)
        .filter(info -> !overwrite && info.name().equals(name) && info.isImported())
        .map(ColumnInfo::field)
        .findAny();
  }

  /** Returns where a column's values are to go, or refuses its name. Nothing is written yet. */
  AddedColumn choose(ColumnInfo info) throws IOException {
    refuseIfTaken(info);
    AddedColumn seen = AddedColumn.at(dataset, Dataset.Folder.COLUMNS, info);
    AddedColumn hidden = AddedColumn.at(dataset, Dataset.Folder.NEXT_COLUMNS, info);
    AddedColumn old =
        present.stream().filter(column -> column.name().equals(info.name())).findAny().orElse(null);
    boolean differs = old != null && !old.info().equals(info);
    boolean resumes =
        old != null && old.isHalfReplaced() && (info.marksCopies() || begun.contains(hidden));
    // Equal settings give equal values, so the same command never pays for them twice. But two
    // tables have no settings to tell them apart, and which clips are copies depends on all the
    // others.
    boolean isAfresh = info.marksCopies() || (overwrite && info.isImported());
    boolean replaces = old != null && (differs ? overwrite || resumes : isAfresh);
    if (old != null && differs && !replaces && hasAValue(old)) {
      throw new UsageException(
          "the column %s of %s was made by %s, not by %s; pass --overwrite to replace it"
              .formatted(info.name(), dataset.root(), old.info().madeBy(), info.madeBy()));
    }
    AddedColumn target = replaces ? hidden : seen;
    if (isAfresh || !(replaces ? begun : present).contains(target)) {
      toCreate.add(target);
    }
    chosen.add(target);
    return target;
  }

  private void refuseIfTaken(ColumnInfo info) {
    String name = info.name();
    boolean isOwn =
        info.isImported()
            ? List.of(ColumnInfo.EDITED_CAPTION, ColumnInfo.DELETED).contains(info.field())
            : info.madeBy().startsWith("--captioner");
    String lower = name.toLowerCase(Locale.ROOT);
    boolean isReserved =
        RowSchema.isBuiltIn(lower)
            || SourceFact.NAMES.contains(lower)
            || lower.equals(SourceCrop.FIELD.name())
            || SoundTensor.isReserved(lower)
            || OF_READERS.contains(lower)
            || ColumnEntry.KEYS.contains(lower)
            || lower.equals(ColumnEntry.COPY_OF)
            || lower.equals(ColumnInfo.EDITED_CAPTION.name())
            || lower.equals(ColumnInfo.DELETED.name());
    // Some disks, and DuckDB, take no heed of case.
    boolean hasTwin =
        Stream.concat(
                chosen.stream(), present.stream().filter(column -> !column.name().equals(name)))
            .anyMatch(column -> column.name().equalsIgnoreCase(name));
    if ((isReserved && !isOwn) || hasTwin || inRows.contains(name)) {
      throw new UsageException(
          "the name %s is taken, since %s; %s"
              .formatted(
                  name,
                  inRows.contains(name)
                      ? "the rows of " + dataset.root() + " have that value already"
                      : hasTwin ? "another column has it" : "Framemill uses it itself",
                  info.isImported()
                      ? "rename that column, or name the ones to import with --columns"
                      : inRows.contains(name)
                          ? "leave that measure out, since --keep can use the stored one"
                          : "leave that measure out, or give it another name"));
    }
  }

  /**
   * A first try that went wrong, as with a misspelt model, must not stand in the way of the next.
   */
  private static boolean hasAValue(AddedColumn column) throws IOException {
    for (FileInfo file : column.files()) {
      if (column.entries(file).stream().anyMatch(entry -> entry.value() != null)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the columns that {@code --overwrite} leaves as they are, since their settings are the
   * same.
   */
  Stream<AddedColumn> spared() {
    return chosen.stream().filter(column -> overwrite && present.contains(column));
  }

  boolean isNew(AddedColumn column) {
    return toCreate.contains(column);
  }

  Stream<AddedColumn> replacements() {
    return chosen.stream().filter(column -> column.isIn(Dataset.Folder.NEXT_COLUMNS));
  }

  /** Returns the columns that those will take the place of. */
  Stream<AddedColumn> replaced() {
    return present.stream()
        .filter(old -> replacements().anyMatch(next -> next.name().equals(old.name())));
  }

  void create() throws IOException {
    for (AddedColumn column : toCreate) {
      column.create();
    }
  }

  /** Removes the columns that this command has started, and has put nothing into. */
  void dropIfEmpty() throws IOException {
    for (AddedColumn column : toCreate) {
      if (column.files().isEmpty()) {
        column.remove();
      }
    }
  }

  void replaceOld(Turns turn) throws IOException {
    for (AddedColumn next : replacements().toList()) {
      turn.requireOwn();
      AddedColumn.at(dataset, Dataset.Folder.COLUMNS, next.info()).takeOver(next);
    }
  }
}
