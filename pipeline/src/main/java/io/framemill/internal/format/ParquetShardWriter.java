package io.framemill.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes an uncompressed Parquet file. Each row's pixels go out as a page of their own, straight
 * from the row's array: the library's usual writer would copy them three times on the way.
 */
final class ParquetShardWriter implements ShardFormat.Writer {
  private static final long ROW_GROUP_BYTES = 16 << 20;
  private static final int MAX_INDEXED_BYTES = 64;

  // These tell Hugging Face's datasets to show a column as pictures, or as video.
  private static final String IMAGES_FEATURE = "\"images\":[{\"_type\":\"Image\"}]";
  private static final String VIDEO_FEATURE = "\"video\":{\"_type\":\"Video\"}";

  private static final ParquetProperties PROPERTIES = properties();

  private final MeasuredStream out;
  private final List<Row> group = new ArrayList<>();
  private long groupBytes;
  private @Nullable Started started;

  /** A file whose columns its first row has decided. */
  private record Started(ParquetFileWriter file, MessageType schema, String feature) {}

  ParquetShardWriter(MeasuredStream out) {
    this.out = out;
  }

  private Started start(Row first) throws IOException {
    MessageType schema = ParquetRows.schema(first);
    ParquetFileWriter file =
        new ParquetFileWriter(
            new StreamFile(out),
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            0,
            null,
            PROPERTIES);
    file.start();
    return new Started(file, schema, first.isMp4() ? VIDEO_FEATURE : IMAGES_FEATURE);
  }

  private static ParquetProperties properties() {
    return ParquetProperties.builder()
        .withDictionaryEncoding(false)
        .withPageWriteChecksumEnabled(false)
        .withMinRowCountForPageSizeCheck(1)
        .withStatisticsTruncateLength(MAX_INDEXED_BYTES)
        .withStatisticsEnabled("images.list.element.bytes", false)
        .withStatisticsEnabled("tensors.list.element.data", false)
        .withStatisticsEnabled("video.bytes", false)
        .build();
  }

  @Override
  public void write(Row row) throws IOException {
    if (groupBytes + row.bytes() > ROW_GROUP_BYTES) {
      writeGroup();
    }
    group.add(row);
    groupBytes += row.bytes();
    if (groupBytes >= ROW_GROUP_BYTES) {
      writeGroup();
    }
  }

  @Override
  public void finish() throws IOException {
    writeGroup();
    // A shard without rows is never published.
    if (started != null) {
      started.file.end(
          Map.of("huggingface", "{\"info\":{\"features\":{" + started.feature + "}}}"));
    }
  }

  private void writeGroup() throws IOException {
    if (group.isEmpty()) {
      return;
    }
    if (started == null) {
      started = start(group.get(0));
    }
    ParquetFileWriter file = started.file;
    List<Type> fields = started.schema.getFields();
    MessageType schema =
        new MessageType(started.schema.getName(), fields.subList(0, fields.size() - 1));
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                ParquetCodecs.NONE,
                schema,
                HeapByteBufferAllocator.getInstance(),
                MAX_INDEXED_BYTES,
                false);
        ColumnWriteStore columns = PROPERTIES.newColumnWriteStore(schema, pages)) {
      RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
      group.forEach(new ParquetRows(records)::write);
      records.flush();
      columns.flush();
      file.startBlock(group.size());
      pages.flushToFileWriter(file);
    }
    writePixels(file, started.schema.getColumnDescription(new String[] {ParquetRows.PIXELS}));
    file.endBlock();
    group.clear();
    groupBytes = 0;
  }

  private void writePixels(ParquetFileWriter file, ColumnDescriptor column) throws IOException {
    Statistics<?> none = Statistics.noopStats(column.getPrimitiveType());
    var levels = Encoding.RLE;
    file.startColumn(column, group.size(), CompressionCodecName.UNCOMPRESSED);
    for (Row row : group) {
      boolean present = row.isRaw();
      // Two bytes of definition levels, a run of one; then the value behind its length.
      ByteBuffer head =
          ByteBuffer.allocate(present ? 10 : 6)
              .order(LITTLE_ENDIAN)
              .putInt(2)
              .put((byte) 2)
              .put((byte) (present ? 1 : 0));
      if (present) {
        head.putInt(row.pixels().length);
      }
      BytesInput page =
          BytesInput.concat(BytesInput.from(head.array()), BytesInput.from(row.pixels()));
      file.writeDataPage(1, (int) page.size(), page, none, 1, levels, levels, Encoding.PLAIN);
    }
    file.endColumn();
  }

  record StreamFile(MeasuredStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new PositionOutputStream() {

        @Override
        public long getPos() {
          return out.bytes();
        }

        @Override
        public void write(int b) throws IOException {
          out.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          out.write(bytes, offset, length);
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
