package io.framemill.internal.annotate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.Parallel;
import io.framemill.internal.Words;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ColumnEntry;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.columns.FramesHash;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.export.ExportEdits;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Stores values that people give. It works in the command's process, since that is where their file
 * is.
 */
public final class Import {
  /** Values by their column, and then by their clip's id. */
  public record Given(
      Map<Field, Map<String, Value>> columns, Function<String, UsageException> unknownId) {}

  private final OpenDataset open;
  private final Given given;
  private final List<AddedColumn> captioned;
  private final Map<Field, AddedColumn> targets = new LinkedHashMap<>();

  /** By shard, the given ids that it has, each with its video's caption. */
  private final Map<ShardLine, Map<String, String>> ids = new LinkedHashMap<>();

  /** Refuses a name that is taken, and an id that the dataset lacks. It writes nothing. */
  public Import(OpenDataset open, Given given) throws IOException {
    this.open = open;
    this.given = given;
    for (Field field : given.columns.keySet()) {
      targets.put(field, open.targets.choose(ColumnInfo.of(field, ColumnInfo.IMPORTED)));
    }
    captioned =
        open.targets.present().stream()
            .filter(column -> column.info().field().equals(ColumnInfo.CAPTION))
            .toList();
    Set<String> wanted =
        given.columns.values().stream()
            .flatMap(column -> column.keySet().stream())
            .collect(toCollection(LinkedHashSet::new));
    List<ShardLine> shards =
        open.dataset.shardsOf(wanted.stream().map(RowHeader::videoOf).collect(toSet()));
    Iterator<ShardLine> inOrder = shards.iterator();
    Parallel.map(
            shards,
            shard ->
                open.dataset.views(shard).stream()
                    .map(Row::header)
                    .filter(view -> wanted.contains(view.id()))
                    .collect(
                        toMap(
                            RowHeader::id, view -> requireNonNullElse(view.video().caption(), ""))))
        .forEach(found -> ids.put(inOrder.next(), found));
    ids.values().forEach(found -> wanted.removeAll(found.keySet()));
    if (!wanted.isEmpty()) {
      throw given.unknownId.apply(wanted.iterator().next());
    }
  }

  /** Imports what a person has changed in a folder that {@code export} wrote. */
  public static void ofExport(
      OpenDataset open, String folder, boolean dryRun, Consumer<String> notes) throws IOException {
    ExportEdits edits = new ExportEdits(folder, open.dataset);
    edits.warning().ifPresent(notes);
    Map<Field, Map<String, Value>> columns = new LinkedHashMap<>();
    edits
        .captions()
        .forEach(
            (id, text) ->
                columns
                    .computeIfAbsent(ColumnInfo.EDITED_CAPTION, any -> new HashMap<>())
                    .put(id, new Value.Text(ColumnInfo.EDITED_CAPTION.name(), text)));
    edits
        .deleted()
        .forEach(
            (id, isGone) ->
                columns
                    .computeIfAbsent(ColumnInfo.DELETED, any -> new HashMap<>())
                    .put(id, new Value.Scalar(ColumnInfo.DELETED.name(), isGone ? 1 : 0)));
    new Import(
            open,
            new Given(
                columns,
                id ->
                    new UsageException(
                        open.dataset.root()
                            + " changed while it was read; run the same command again")))
        .run(dryRun, notes);
    if (!dryRun) {
      edits.markImported();
    }
  }

  /**
   * Stores the values that differ from the dataset's, unless this is a dry run, and reports on each
   * column.
   */
  public void run(boolean dryRun, Consumer<String> notes) throws IOException {
    List<Change> changes =
        Parallel.map(List.copyOf(ids.keySet()), this::changesIn).stream()
            .flatMap(List::stream)
            .toList();
    if (!dryRun && (!changes.isEmpty() || open.targets.replacements().findAny().isPresent())) {
      open.startWriting();
      Parallel.map(
          List.copyOf(changes.stream().collect(groupingBy(Change::shard)).values()),
          Runtime.getRuntime().availableProcessors(),
          this::store);
      open.targets.replaceOld(open.turns);
      open.targets.dropIfEmpty();
    }
    if (targets.isEmpty()) {
      notes.accept("There is nothing to import that the dataset lacks");
    }
    targets.forEach(
        (field, column) -> {
          Map<Boolean, Long> counts =
              changes.stream()
                  .filter(change -> change.column.equals(column))
                  .collect(partitioningBy(Change::replaces, counting()));
          notes.accept(
              String.format(
                  Locale.ROOT,
                  "%s (%s): %s, of which %,d new and %,d changed",
                  field.name(),
                  Words.of(field.type()),
                  Words.count(requireNonNull(given.columns.get(field)).size(), "value"),
                  counts.get(false),
                  counts.get(true)));
        });
    open.targets
        .replacements()
        .forEach(
            column -> notes.accept("These take the place of all that " + column.name() + " had"));
  }

  private record Change(
      ShardLine shard, AddedColumn column, String id, Value value, boolean replaces) {}

  private List<Change> changesIn(ShardLine shard) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Map.Entry<Field, AddedColumn> target : targets.entrySet()) {
      AddedColumn column = target.getValue();
      Map<String, ColumnEntry> stored =
          open.targets.isNew(column) ? Map.of() : column.entries(shard);
      boolean ofCaptions = target.getKey().equals(ColumnInfo.EDITED_CAPTION);
      ShardColumns written = ShardColumns.read(ofCaptions ? captioned : List.of(), shard);
      for (Map.Entry<String, String> clip : requireNonNull(ids.get(shard)).entrySet()) {
        String id = clip.getKey();
        Value value = requireNonNull(given.columns.get(target.getKey())).get(id);
        ColumnEntry old = stored.get(id);
        // A table of all captions has few that a person changed. The others must not outrank a
        // later captioner.
        Value asItIs =
            old != null
                ? old.value()
                : ofCaptions
                    ? new Value.Text(column.name(), written.ownCaption(id).orElse(clip.getValue()))
                    : null;
        if (value != null && !value.equals(asItIs)) {
          changes.add(new Change(shard, column, id, value, old != null));
        }
      }
    }
    return changes;
  }

  private boolean store(List<Change> ofShard) throws IOException {
    ShardLine shard = ofShard.get(0).shard;
    Map<String, String> hashes =
        FramesHash.of(open.dataset, shard, ofShard.stream().map(Change::id).collect(toSet()));
    for (var column : ofShard.stream().collect(groupingBy(Change::column)).entrySet()) {
      column
          .getKey()
          .add(
              shard,
              column.getValue().stream()
                  .map(
                      change ->
                          ColumnEntry.of(
                              change.id, requireNonNull(hashes.get(change.id)), change.value))
                  .toList(),
              open.turns);
    }
    return true;
  }
}
