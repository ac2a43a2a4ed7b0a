package io.framemill.internal.shard;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Sink;
import io.framemill.internal.parquet.ParquetCodecs;
import io.framemill.internal.parquet.ParquetInput;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A row as a Parquet record. Every field is optional, as Arrow's readers expect. */
final class ParquetRows {
  private ParquetRows() {}

  static MessageType schema(Map<String, ColumnType> columns) {
    return new MessageType("framemill", fields(columns));
  }

  private static List<Type> fields(Map<String, ColumnType> members) {
    return members.entrySet().stream()
        .map(member -> field(member.getKey(), member.getValue()))
        .toList();
  }

  private static Type field(String name, ColumnType type) {
    if (type instanceof ColumnType.ListOf list) {
      return Types.optionalList().element(field("element", list.element())).named(name);
    } else if (type instanceof ColumnType.Struct struct) {
      return new GroupType(Type.Repetition.OPTIONAL, name, fields(struct.members()));
    }
    return switch ((ColumnType.Plain) type) {
      case TEXT ->
          Types.optional(PrimitiveTypeName.BINARY)
              .as(LogicalTypeAnnotation.stringType())
              .named(name);
      case INT -> Types.optional(PrimitiveTypeName.INT32).named(name);
      case LONG -> Types.optional(PrimitiveTypeName.INT64).named(name);
      case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE).named(name);
      case BYTES -> Types.optional(PrimitiveTypeName.BINARY).named(name);
    };
  }

  /** Starts a row group, and writes those of some records' cells that are among its columns. */
  static void writeGroup(
      List<ObjectNode> records,
      Map<String, ColumnType> columns,
      ParquetProperties properties,
      ParquetFileWriter file)
      throws IOException {
    MessageType schema = schema(columns);
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                ParquetCodecs.NONE,
                schema,
                HeapByteBufferAllocator.getInstance(),
                properties.getStatisticsTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        ColumnWriteStore store = properties.newColumnWriteStore(schema, pages)) {
      RecordConsumer out = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
      for (ObjectNode cells : records) {
        out.startMessage();
        members(cells, columns, out);
        out.endMessage();
      }
      out.flush();
      store.flush();
      file.startBlock(records.size());
      pages.flushToFileWriter(file);
    }
  }

  private static void members(JsonNode cells, Map<String, ColumnType> members, RecordConsumer out) {
    int index = 0;
    for (Map.Entry<String, ColumnType> member : members.entrySet()) {
      if (cells.hasNonNull(member.getKey())) {
        out.startField(member.getKey(), index);
        cell(cells.get(member.getKey()), member.getValue(), out);
        out.endField(member.getKey(), index);
      }
      index++;
    }
  }

  private static void cell(JsonNode cell, ColumnType type, RecordConsumer out) {
    if (type instanceof ColumnType.Plain plain) {
      switch (plain) {
        case TEXT -> out.addBinary(Binary.fromString(cell.asText()));
        case INT -> out.addInteger(cell.asInt());
        case LONG -> out.addLong(cell.asLong());
        case DOUBLE -> out.addDouble(cell.asDouble());
        case BYTES -> out.addBinary(Binary.fromConstantByteArray(Cells.bytes(cell)));
      }
      return;
    }
    out.startGroup();
    if (type instanceof ColumnType.Struct struct) {
      members(cell, struct.members(), out);
    } else if (!cell.isEmpty()) {
      out.startField("list", 0);
      for (JsonNode element : cell) {
        out.startGroup();
        out.startField("element", 0);
        cell(element, ((ColumnType.ListOf) type).element(), out);
        out.endField("element", 0);
        out.endGroup();
      }
      out.endField("list", 0);
    }
    out.endGroup();
  }

  /** Returns the leaves that hold bytes, and so nearly all of a shard. */
  static List<ColumnDescriptor> bulky(MessageType schema) {
    return schema.getColumns().stream()
        .filter(
            leaf ->
                leaf.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
                    && leaf.getPrimitiveType().getLogicalTypeAnnotation() == null)
        .toList();
  }

  private static MessageType light(ParquetInput input) {
    Set<String> bulky =
        bulky(input.schema()).stream().map(leaf -> leaf.getPath()[0]).collect(toSet());
    return input.columns(column -> !bulky.contains(column));
  }

  static void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows)
      throws IOException {
    try (ParquetInput input = new ParquetInput(storage.open(shard), shard.name())) {
      MessageType columns = pixels ? input.schema() : light(input);
      for (int group = 0; group < input.rowGroups().size(); group++) {
        input.read(group, columns, cells -> rows.accept(Cells.toRow(cells, List.of())));
      }
    }
  }

  /** Reads the pixels of only those row groups that have a wanted row. */
  static void read(Storage storage, FileInfo shard, Predicate<RowHeader> wanted, Sink<Row> rows)
      throws IOException {
    try (ParquetInput input = new ParquetInput(storage.open(shard), shard.name())) {
      MessageType light = light(input);
      for (int group = 0; group < input.rowGroups().size(); group++) {
        List<RowHeader> headers = new ArrayList<>();
        input.read(group, light, cells -> headers.add(Cells.toRow(cells, List.of()).header()));
        if (headers.stream().anyMatch(wanted)) {
          input.read(
              group,
              input.schema(),
              cells -> {
                Row row = Cells.toRow(cells, List.of());
                if (wanted.test(row.header())) {
                  rows.accept(row);
                }
              });
        }
      }
    }
  }
}
