package io.framemill.internal.beam;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.Column;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.RowSchema;
import io.framemill.spi.Field;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** A raw row under a Beam schema, whose fields are the columns of a dataset. */
public final class BeamRows implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Set<String> NULLABLE =
      Set.of(Column.LABEL.key(), Column.LABEL_INDEX.key(), Column.CAPTION.key());

  private final Schema schema;
  private final List<Field> fields;

  public BeamRows(RowSchema rows) {
    Map<String, ColumnType> columns = new LinkedHashMap<>(rows.columns());
    columns.remove(RowSchema.IMAGES);
    boolean hasNumbers = columns.remove(RowSchema.NUMBERS) != null;
    Schema.Builder all = Schema.builder().addFields(schemaOf(columns).getFields());
    schema =
        (hasNumbers ? all.addMapField(RowSchema.NUMBERS, FieldType.STRING, FieldType.DOUBLE) : all)
            .build();
    fields = rows.fields();
  }

  public Schema schema() {
    return schema;
  }

  private static Schema schemaOf(Map<String, ColumnType> members) {
    return members.entrySet().stream()
        .map(
            member ->
                Schema.Field.of(member.getKey(), typeOf(member.getValue()))
                    .withNullable(NULLABLE.contains(member.getKey())))
        .collect(Schema.toSchema());
  }

  private static FieldType typeOf(ColumnType type) {
    if (type instanceof ColumnType.ListOf list) {
      return FieldType.array(typeOf(list.element()));
    } else if (type instanceof ColumnType.Struct struct) {
      return FieldType.row(schemaOf(struct.members()));
    }
    return switch ((ColumnType.Plain) type) {
      case TEXT -> FieldType.STRING;
      case INT -> FieldType.INT32;
      case LONG -> FieldType.INT64;
      case DOUBLE -> FieldType.DOUBLE;
      case BYTES -> FieldType.BYTES;
    };
  }

  public Row toBeam(io.framemill.internal.row.Row row) {
    return toBeam(Cells.of(row), schema);
  }

  private static Row toBeam(JsonNode cells, Schema members) {
    Row.Builder row = Row.withSchema(members);
    for (Schema.Field member : members.getFields()) {
      JsonNode cell = cells.path(member.getName());
      row.addValue(cell.isNull() ? null : toBeam(cell, member.getType()));
    }
    return row.build();
  }

  private static Object toBeam(JsonNode cell, FieldType type) {
    return switch (type.getTypeName()) {
      case ROW -> toBeam(cell, requireNonNull(type.getRowSchema()));
      case ARRAY ->
          Json.items(cell)
              .map(item -> toBeam(item, requireNonNull(type.getCollectionElementType())))
              .toList();
      case MAP ->
          cell.properties().stream()
              .collect(toMap(Map.Entry::getKey, number -> number.getValue().asDouble()));
      case INT32 -> cell.asInt();
      case INT64 -> cell.asLong();
      case DOUBLE -> cell.asDouble();
      case BYTES -> Cells.bytes(cell);
      default -> cell.asText();
    };
  }

  public io.framemill.internal.row.Row fromBeam(Row row) {
    return Cells.toRow(cellOf(row), fields);
  }

  private static JsonNode cellOf(@Nullable Object value) {
    if (value instanceof Row row) {
      ObjectNode cells = Json.object();
      row.getSchema().getFieldNames().forEach(name -> cells.set(name, cellOf(row.getValue(name))));
      return cells;
    } else if (value instanceof Collection<?> items) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(items.stream().map(BeamRows::cellOf).toList());
    } else if (value instanceof byte[] bytes) {
      return JsonNodeFactory.instance.binaryNode(bytes);
    }
    return value instanceof Map<?, ?> numbers
        ? Json.MAPPER.valueToTree(numbers)
        : Cells.plain(value);
  }
}
