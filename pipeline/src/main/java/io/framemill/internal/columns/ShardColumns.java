package io.framemill.internal.columns;

import static java.util.stream.Collectors.toSet;

import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.Row;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What some columns say of one shard's clips. */
public record ShardColumns(Map<ColumnInfo, Map<String, ColumnEntry>> entries) {
  public static final ShardColumns NONE = new ShardColumns(Map.of());

  public static ShardColumns read(List<AddedColumn> columns, ShardLine shard) throws IOException {
    Map<ColumnInfo, Map<String, ColumnEntry>> entries = new LinkedHashMap<>();
    for (AddedColumn column : columns) {
      entries.put(column.info(), column.entries(shard));
    }
    return new ShardColumns(entries);
  }

  /** Returns a row with its clip's values, and with its clip's own caption if it has one. */
  public Row applyTo(Row row) {
    Row filled = withValues(row);
    return ownCaption(row.header().viewId())
        .map(caption -> filled.with(row.header().video().withCaption(caption)))
        .orElse(filled);
  }

  public Row withValues(Row row) {
    return row.withValuesOfClip(values(row.header().viewId()));
  }

  List<Value> values(String id) {
    return entries.keySet().stream()
        .filter(ColumnInfo::givesValues)
        .flatMap(column -> value(column.name(), id).stream())
        .toList();
  }

  /** Returns the clips that any of the columns has tried. */
  Set<String> ids() {
    return entries.values().stream().flatMap(column -> column.keySet().stream()).collect(toSet());
  }

  boolean has(String column) {
    return entries.keySet().stream().anyMatch(info -> info.name().equals(column));
  }

  /** Returns whether a column has a value for a clip. */
  public boolean has(Field column, String id) {
    return value(column.name(), id).isPresent();
  }

  /** Returns what a person wrote of a clip, or else a captioner. */
  public Optional<String> ownCaption(String id) {
    return value(ColumnInfo.EDITED_CAPTION.name(), id)
        .or(() -> value(ColumnInfo.CAPTION.name(), id))
        .map(text -> ((Value.Text) text).text());
  }

  public boolean isDeleted(String id) {
    return value(ColumnInfo.DELETED.name(), id)
        .filter(mark -> ((Value.Scalar) mark).number() != 0)
        .isPresent();
  }

  public Set<String> deleted() {
    return entriesOf(ColumnInfo.DELETED.name()).keySet().stream()
        .filter(this::isDeleted)
        .collect(toSet());
  }

  private Optional<Value> value(String name, String id) {
    return Optional.ofNullable(entriesOf(name).get(id)).map(ColumnEntry::value);
  }

  private Map<String, ColumnEntry> entriesOf(String name) {
    return entries.entrySet().stream()
        .filter(column -> column.getKey().name().equals(name))
        .findFirst()
        .map(Map.Entry::getValue)
        .orElse(Map.of());
  }
}
