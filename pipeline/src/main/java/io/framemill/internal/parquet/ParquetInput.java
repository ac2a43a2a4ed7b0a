package io.framemill.internal.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Sink;
import io.framemill.internal.storage.ArchiveException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Reads any Parquet file as JSON objects, one row group at a time. */
public final class ParquetInput implements Closeable {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final SeekableByteChannel channel;
  private final ParquetFileReader file;

  /** Reads a file's footer. The channel is this object's to close from then on. */
  public ParquetInput(SeekableByteChannel channel, String name) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new ParquetCodecs())
            .usePageChecksumVerification()
            .withAllocator(new ReusedBuffers())
            .withMaxAllocationInBytes(ReusedBuffers.MAX_BYTES)
            .build();
    this.channel = channel;
    try {
      file = decoding(() -> new ParquetFileReader(new ChannelFile(channel, name), options));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Streams the records, with the top-level columns that are wanted. */
  public static void read(
      Storage storage, FileInfo item, Predicate<String> wanted, Sink<ObjectNode> records)
      throws IOException {
    try (ParquetInput input = new ParquetInput(storage.open(item), item.name())) {
      MessageType columns = input.columns(wanted);
      for (int group = 0; group < input.rowGroups().size(); group++) {
        input.read(group, columns, records);
      }
    }
  }

  public MessageType schema() {
    return file.getFileMetaData().getSchema();
  }

  public MessageType columns(Predicate<String> wanted) {
    return new MessageType(
        schema().getName(),
        schema().getFields().stream().filter(field -> wanted.test(field.getName())).toList());
  }

  public List<BlockMetaData> rowGroups() {
    return file.getRowGroups();
  }

  /** Streams a row group's records, and reads no other columns than these. */
  public void read(int rowGroup, MessageType columns, Sink<ObjectNode> records) throws IOException {
    long rows = rowGroups().get(rowGroup).getRowCount();
    if (rows == 0) {
      return;
    }
    try (PageReadStore pages = decoding(() -> pages(rowGroup, columns))) {
      RecordReader<Group> reader =
          decoding(
              () ->
                  new ColumnIOFactory()
                      .getColumnIO(columns, schema())
                      .getRecordReader(pages, new GroupRecordConverter(columns)));
      for (long row = 0; row < rows; row++) {
        records.accept(decoding(() -> object(reader.read())));
      }
    }
  }

  /** Streams those values of a column of bytes that are not null, without copying them. */
  void readValues(int rowGroup, List<String> path, Sink<Binary> values) throws IOException {
    MessageType columns = columns(path.get(0)::equals);
    ColumnDescriptor column = columns.getColumnDescription(path.toArray(String[]::new));
    decoding(
        () -> {
          PageReadStore pages = pages(rowGroup, columns);
          ColumnReader reader =
              new ColumnReadStoreImpl(
                      pages,
                      new GroupRecordConverter(columns).getRootConverter(),
                      columns,
                      file.getFileMetaData().getCreatedBy())
                  .getColumnReader(column);
          for (long left = pages.getPageReader(column).getTotalValueCount(); left > 0; left--) {
            if (reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()) {
              values.accept(reader.getBinary());
            }
            reader.consume();
          }
          return pages;
        });
  }

  private PageReadStore pages(int rowGroup, MessageType columns) throws IOException {
    file.setRequestedSchema(columns);
    return file.readRowGroup(rowGroup);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      file.close();
    }
  }

  @FunctionalInterface
  private interface Step<T> {
    T run() throws IOException;
  }

  /** The library reports a broken file by unchecked exceptions. */
  private static <T> T decoding(Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (RuntimeException e) {
      // It wraps the storage's failures too.
      throw e.getCause() instanceof IOException cause
          ? new IOException("it is no whole Parquet file: " + cause.getMessage(), e)
          : new ArchiveException(
              Reason.UNREADABLE,
              "it is no whole Parquet file (" + e.getMessage() + "); fetch it again");
    }
  }

  private static ObjectNode object(Group group) {
    ObjectNode object = NODES.objectNode();
    for (int field = 0; field < group.getType().getFieldCount(); field++) {
      object.set(group.getType().getFieldName(field), field(group, field));
    }
    return object;
  }

  private static JsonNode field(Group group, int field) {
    int count = group.getFieldRepetitionCount(field);
    if (!group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
      return count == 0 ? NODES.nullNode() : value(group, field, 0);
    }
    return NODES
        .arrayNode()
        .addAll(IntStream.range(0, count).mapToObj(index -> value(group, field, index)).toList());
  }

  private static JsonNode value(Group group, int field, int index) {
    Type type = group.getType().getType(field);
    if (type.isPrimitive()) {
      return primitive(group, field, index, type.asPrimitiveType());
    }
    Group inner = group.getGroup(field, index);
    if (type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation) {
      ObjectNode map = NODES.objectNode();
      field(inner, 0).forEach(entry -> map.set(entry.path("key").asText(), entry.get("value")));
      return map;
    }
    if (type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
      ArrayNode list = NODES.arrayNode();
      // Older writers leave out the wrapper around each element.
      boolean wrapped = !inner.getType().getFieldName(0).equals("array");
      field(inner, 0)
          .forEach(
              item ->
                  list.add(
                      wrapped && item.isObject() && item.size() == 1
                          ? item.iterator().next()
                          : item));
      return list;
    }
    return object(inner);
  }

  private static JsonNode primitive(Group group, int field, int index, PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> NODES.booleanNode(group.getBoolean(field, index));
      case FLOAT -> NODES.numberNode(group.getFloat(field, index));
      case DOUBLE -> NODES.numberNode(group.getDouble(field, index));
      case INT32 -> integer(group.getInteger(field, index), type);
      case INT64 -> integer(group.getLong(field, index), type);
      case INT96 -> NODES.binaryNode(group.getInt96(field, index).getBytes());
      case BINARY, FIXED_LEN_BYTE_ARRAY -> {
        Binary bytes = group.getBinary(field, index);
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
          yield DecimalNode.valueOf(
              new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale()));
        }
        yield meaning == null
            ? NODES.binaryNode(bytes.getBytes())
            : NODES.textNode(type.stringifier().stringify(bytes));
      }
    };
  }

  private static JsonNode integer(long value, PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return DecimalNode.valueOf(BigDecimal.valueOf(value, decimal.getScale()));
    }
    if (meaning instanceof DateLogicalTypeAnnotation
        || meaning instanceof TimeLogicalTypeAnnotation
        || meaning instanceof TimestampLogicalTypeAnnotation) {
      boolean narrow = type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT32;
      return NODES.textNode(
          narrow ? type.stringifier().stringify((int) value) : type.stringifier().stringify(value));
    }
    return NODES.numberNode(value);
  }

  private record ChannelFile(SeekableByteChannel channel, String name) implements InputFile {
    @Override
    public long getLength() throws IOException {
      return channel.size();
    }

    @Override
    public SeekableInputStream newStream() {
      return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
        @Override
        public long getPos() throws IOException {
          return channel.position();
        }

        @Override
        public void seek(long position) throws IOException {
          channel.position(position);
        }
      };
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
