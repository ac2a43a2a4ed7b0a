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
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A row as a Parquet record. Every field is optional, as Arrow's readers expect. */
final class ParquetRows {
  static final String PIXELS = "pixels";
  private static final String IMAGES = "images";
  private static final String TENSORS = "tensors";
  private static final String VIDEO = "video";
  private static final Set<String> BULKY = Set.of(PIXELS, IMAGES, TENSORS, VIDEO);

  /** A file, as Hugging Face's {@code datasets} declares one. */
  private static final String FILE = "{ optional binary bytes; optional binary path (STRING); }";

  private static final String LIST =
      "optional group %s (LIST) { repeated group list { optional %s } }";

  private final RecordConsumer out;

  ParquetRows(RecordConsumer out) {
    this.out = out;
  }

  /** Returns the columns of a dataset that has this row. {@code pixels} is the last. */
  static MessageType schema(Row row) {
    Set<String> measureNames = row.header().measures().keySet();
    String columns =
        Arrays.stream(Column.values()).map(ParquetRows::declaration).collect(joining(" "));
    String images = LIST.formatted(IMAGES, "group element " + FILE);
    String tensors =
        LIST.formatted(
            TENSORS,
            "group element { optional binary name (STRING); optional binary dtype (STRING);"
                + " optional binary layout (STRING); "
                + LIST.formatted("shape", "int32 element;")
                + " optional binary data; }");
    // A struct, since Hugging Face's datasets opens no file that has a column of Parquet's type
    // MAP.
    String measures =
        measureNames.stream()
            .map(name -> "optional double " + name + ";")
            .collect(joining(" ", "optional group " + Column.MEASURES + " { ", " }"));
    return MessageTypeParser.parseMessageType(
        String.join(
            " ",
            "message framemill {",
            columns,
            images,
            tensors,
            row.isMp4() ? "optional group " + VIDEO + " " + FILE : "",
            measureNames.isEmpty() ? "" : measures,
            "optional binary pixels; }"));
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
    if (row.encoding() instanceof ImageEncoding) {
      list(IMAGES, index, row.files(), this::file);
    }
    list(TENSORS, ++index, row.tensors(), tensor -> group(() -> tensor(tensor)));
    if (row.isMp4()) {
      field(VIDEO, ++index, () -> file(row.files().get(0)));
    }
    if (!row.header().measures().isEmpty()) {
      field(Column.MEASURES, ++index, () -> group(() -> measures(row.header().measures())));
    }
    out.endMessage();
  }

  private void file(byte[] bytes) {
    group(() -> field("bytes", 0, () -> out.addBinary(Binary.fromConstantByteArray(bytes))));
  }

  private void measures(Map<String, Double> values) {
    int index = 0;
    for (Map.Entry<String, Double> measure : values.entrySet()) {
      field(measure.getKey(), index++, () -> out.addDouble(measure.getValue()));
    }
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
    Predicate<String> wanted = column -> pixels || !BULKY.contains(column);
    ParquetInput.read(storage, shard, wanted, record -> rows.accept(toRow(record)));
  }

  /** Reads the pixels of only those row groups that have a wanted row. */
  static void read(Storage storage, FileInfo shard, Predicate<RowHeader> wanted, Sink<Row> rows)
      throws IOException {
    try (ParquetInput input = new ParquetInput(storage.open(shard), shard.name())) {
      MessageType light = input.columns(column -> !BULKY.contains(column));
      for (int group = 0; group < input.rowGroups().size(); group++) {
        List<RowHeader> headers = new ArrayList<>();
        input.read(group, light, record -> headers.add(toRow(record).header()));
        if (headers.stream().anyMatch(wanted)) {
          input.read(
              group,
              input.schema(),
              record -> {
                Row row = toRow(record);
                if (wanted.test(row.header())) {
                  rows.accept(row);
                }
              });
        }
      }
    }
  }

  private static Row toRow(ObjectNode record) throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (JsonNode file : record.has(VIDEO) ? List.of(record.get(VIDEO)) : record.path(IMAGES)) {
      files.add(file.path("bytes").binaryValue());
    }
    List<Tensor> tensors = new ArrayList<>();
    for (JsonNode tensor : record.path(TENSORS)) {
      tensors.add(Json.MAPPER.treeToValue(tensor, Tensor.class));
    }
    return Column.toRow(
        record, requireNonNullElse(record.path(PIXELS).binaryValue(), new byte[0]), files, tensors);
  }
}
