package io.framemill.internal.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A row as a Parquet record. Every field is optional, as Arrow's readers expect. */
final class ParquetRows {
  static final String PIXELS = "pixels";
  private static final String IMAGES = "images";
  private static final String TENSORS = "tensors";
  private static final String LIST =
      "optional group %s (LIST) { repeated group list { optional %s } }";

  /** All but {@code pixels}, which is the last column and is written on its own. */
  static final MessageType WITHOUT_PIXELS = schema("");

  static final MessageType SCHEMA = schema("optional binary pixels;");

  private final RecordConsumer out;

  ParquetRows(RecordConsumer out) {
    this.out = out;
  }

  private static MessageType schema(String last) {
    String columns =
        Arrays.stream(Column.values()).map(ParquetRows::declaration).collect(joining(" "));
    String images =
        LIST.formatted(
            IMAGES, "group element { optional binary bytes; optional binary path (STRING); }");
    String tensors =
        LIST.formatted(
            TENSORS,
            "group element { optional binary name (STRING); optional binary dtype (STRING);"
                + " optional binary layout (STRING); "
                + LIST.formatted("shape", "int32 element;")
                + " optional binary data; }");
    return MessageTypeParser.parseMessageType(
        "message framemill { " + String.join(" ", columns, images, tensors, last) + " }");
  }

  private static String declaration(Column column) {
    String field =
        switch (column.kind()) {
          case TEXT, TEXTS -> "binary NAME (STRING);";
          case INT, INTS -> "int32 NAME;";
          case LONG, LONGS -> "int64 NAME;";
          case DOUBLE, DOUBLES -> "double NAME;";
        };
    return column.kind().isList()
        ? LIST.formatted(column.key(), field.replace("NAME", "element"))
        : "optional " + field.replace("NAME", column.key());
  }

  /** Writes all of a row but its pixels. */
  void write(Row row) {
    out.startMessage();
    int index = 0;
    for (Column column : Column.values()) {
      List<?> values = column.values(row);
      if (column.kind().isList()) {
        list(column.key(), index, values, value -> add(column.kind(), value));
      } else if (!values.isEmpty()) {
        field(column.key(), index, () -> add(column.kind(), values.get(0)));
      }
      index++;
    }
    if (!row.isRaw()) {
      list(
          IMAGES,
          index,
          row.images(),
          image ->
              group(
                  () ->
                      field("bytes", 0, () -> out.addBinary(Binary.fromConstantByteArray(image)))));
    }
    list(TENSORS, index + 1, row.tensors(), tensor -> group(() -> tensor(tensor)));
    out.endMessage();
  }

  private void tensor(Tensor tensor) {
    field("name", 0, () -> add(Column.Kind.TEXT, tensor.name()));
    field("dtype", 1, () -> add(Column.Kind.TEXT, tensor.dtype()));
    field("layout", 2, () -> add(Column.Kind.TEXT, tensor.layout()));
    list("shape", 3, tensor.shape(), out::addInteger);
    field("data", 4, () -> out.addBinary(Binary.fromConstantByteArray(tensor.data())));
  }

  private void add(Column.Kind kind, Object value) {
    switch (kind) {
      case TEXT, TEXTS -> out.addBinary(Binary.fromString(value.toString()));
      case INT, INTS -> out.addInteger(((Number) value).intValue());
      case LONG, LONGS -> out.addLong(((Number) value).longValue());
      case DOUBLE, DOUBLES -> out.addDouble(((Number) value).doubleValue());
    }
  }

  private <T> void list(String name, int index, List<T> values, Consumer<T> add) {
    Runnable elements =
        () -> values.forEach(value -> group(() -> field("element", 0, () -> add.accept(value))));
    field(name, index, () -> group(values.isEmpty() ? () -> {} : () -> field("list", 0, elements)));
  }

  private void field(String name, int index, Runnable content) {
    out.startField(name, index);
    content.run();
    out.endField(name, index);
  }

  private void group(Runnable content) {
    out.startGroup();
    content.run();
    out.endGroup();
  }

  static void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows)
      throws IOException {
    Predicate<String> wanted =
        column -> pixels || !Set.of(PIXELS, IMAGES, TENSORS).contains(column);
    ParquetInput.read(storage, shard, wanted, record -> rows.accept(toRow(record)));
  }

  private static Row toRow(ObjectNode record) throws IOException {
    List<byte[]> images = new ArrayList<>();
    for (JsonNode image : record.path(IMAGES)) {
      images.add(image.path("bytes").binaryValue());
    }
    List<Tensor> tensors = new ArrayList<>();
    for (JsonNode tensor : record.path(TENSORS)) {
      tensors.add(Json.MAPPER.treeToValue(tensor, Tensor.class));
    }
    Function<Column, List<?>> values =
        column -> {
          JsonNode value = record.path(column.key());
          Iterable<JsonNode> all = value.isArray() || value.isNull() ? value : List.of(value);
          return StreamSupport.stream(all.spliterator(), false)
              .map(one -> one.isNumber() ? one.numberValue() : one.asText())
              .toList();
        };
    return Column.toRow(
        values,
        requireNonNullElse(record.path(PIXELS).binaryValue(), new byte[0]),
        images,
        tensors);
  }
}
