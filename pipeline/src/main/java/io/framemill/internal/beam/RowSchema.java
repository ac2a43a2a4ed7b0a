package io.framemill.internal.beam;

import io.framemill.internal.format.Column;
import io.framemill.spi.Tensor;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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

  private static final Schema UNMEASURED =
      Schema.builder()
          .addFields(Arrays.stream(Column.values()).map(RowSchema::field).toList())
          .addArrayField(TENSORS, FieldType.row(TENSOR))
          .addByteArrayField(PIXELS)
          .build();

  private static final Schema MEASURED =
      Schema.builder()
          .addFields(UNMEASURED.getFields())
          .addMapField(Column.MEASURES, FieldType.STRING, FieldType.DOUBLE)
          .build();

  private RowSchema() {}

  /** Returns the schema of rows with or without measures. */
  public static Schema of(boolean measured) {
    return measured ? MEASURED : UNMEASURED;
  }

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
    Map<String, Double> measures = row.header().measures();
    Row.Builder fields = Row.withSchema(of(!measures.isEmpty()));
    for (Column column : Column.values()) {
      fields.addValue(column.value(row));
    }
    List<Row> tensors =
        row.tensors().stream()
            .map(
                it ->
                    Row.withSchema(TENSOR)
                        .addValues(it.name(), it.dtype(), it.layout(), it.shape(), it.data())
                        .build())
            .toList();
    fields.addValue(tensors).addValue(row.pixels());
    return (measures.isEmpty() ? fields : fields.addValue(measures)).build();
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
        row.getSchema().hasField(Column.MEASURES) ? row.getValue(Column.MEASURES) : Map.of(),
        row.getValue(PIXELS),
        List.of(),
        tensors);
  }
}
