package io.framemill.internal.beam;

import io.framemill.internal.format.Column;
import io.framemill.spi.Tensor;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;

/** A raw row under a Beam schema, whose fields are the columns of a dataset. */
public final class RowSchema {
  private static final String PIXELS = "pixels";
  private static final String TENSORS = "tensors";
  private static final Set<Column> NULLABLE =
      Set.of(Column.LABEL, Column.LABEL_INDEX, Column.CAPTION);

  private static final Schema TENSOR =
      Schema.builder()
          .addStringField("name")
          .addStringField("dtype")
          .addStringField("layout")
          .addArrayField("shape", FieldType.INT32)
          .addByteArrayField("data")
          .build();

  public static final Schema SCHEMA =
      Schema.builder()
          .addFields(Arrays.stream(Column.values()).map(RowSchema::field).toList())
          .addArrayField(TENSORS, FieldType.row(TENSOR))
          .addByteArrayField(PIXELS)
          .build();

  private RowSchema() {}

  private static Schema.Field field(Column column) {
    FieldType type =
        switch (column.kind()) {
          case TEXT, TEXTS -> FieldType.STRING;
          case INT, INTS -> FieldType.INT32;
          case LONG, LONGS -> FieldType.INT64;
          case DOUBLE, DOUBLES -> FieldType.DOUBLE;
        };
    return Schema.Field.of(column.key(), column.kind().isList() ? FieldType.array(type) : type)
        .withNullable(NULLABLE.contains(column));
  }

  public static Row toBeam(io.framemill.internal.format.Row row) {
    Row.Builder fields = Row.withSchema(SCHEMA);
    for (Column column : Column.values()) {
      List<?> values = column.values(row);
      fields.addValue(column.kind().isList() ? values : values.isEmpty() ? null : values.get(0));
    }
    List<Row> tensors =
        row.tensors().stream()
            .map(
                it ->
                    Row.withSchema(TENSOR)
                        .addValues(it.name(), it.dtype(), it.layout(), it.shape(), it.data())
                        .build())
            .toList();
    return fields.addValue(tensors).addValue(row.pixels()).build();
  }

  public static io.framemill.internal.format.Row fromBeam(Row row) {
    List<Tensor> tensors =
        row.<Collection<Row>>getValue(TENSORS).stream()
            .map(
                it ->
                    new Tensor(
                        it.getValue(0),
                        it.getValue(1),
                        it.getValue(2),
                        List.copyOf(it.<Collection<Integer>>getValue(3)),
                        it.getValue(4)))
            .toList();
    return Column.toRow(
        column -> {
          Object value = row.getValue(column.key());
          return value instanceof Collection<?> values
              ? List.copyOf(values)
              : Stream.ofNullable(value).toList();
        },
        row.getValue(PIXELS),
        List.of(),
        tensors);
  }
}
