package io.framemill.internal.shard;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.framemill.internal.Json;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowSchema;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/**
 * Writes an uncompressed Parquet file. Each row's pixels go out as a page of their own, straight
 * from the row's array: the library's usual writer would copy them three times on the way.
 */
final class ParquetShardWriter implements ShardFormat.Writer {
  private static final long ROW_GROUP_BYTES = 16 << 20;
  private static final int MAX_INDEXED_BYTES = 64;

  private final MessageType schema;

  /** All columns but the pixels, which are written apart. */
  private final Map<String, ColumnType> columns;

  private final ParquetProperties properties;
  private final ParquetFileWriter file;
  private final List<Row> group = new ArrayList<>();
  private long groupBytes;

  ParquetShardWriter(CountingStream out, RowSchema rows) throws IOException {
    columns = new LinkedHashMap<>(rows.columns());
    schema = ParquetRows.schema(columns);
    columns.remove(RowSchema.PIXELS);

    properties = properties(schema);
    file =
        new ParquetFileWriter(
            new StreamFile(out),
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            0,
            null,
            properties);
    file.start();
  }

  private static ParquetProperties properties(MessageType schema) {
    ParquetProperties.Builder properties =
        ParquetProperties.builder()
            .withDictionaryEncoding(false)
            .withPageWriteChecksumEnabled(false)
            .withMinRowCountForPageSizeCheck(1)
            .withStatisticsTruncateLength(MAX_INDEXED_BYTES);
    ParquetRows.bulky(schema)
        .forEach(leaf -> properties.withStatisticsEnabled(String.join(".", leaf.getPath()), false));
    return properties.build();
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
    // This tells Hugging Face's datasets to show the frames as video, or as pictures.
    Map<String, ?> features =
        columns.containsKey(RowSchema.VIDEO)
            ? Map.of(RowSchema.VIDEO, Map.of("_type", "Video"))
            : Map.of(RowSchema.IMAGES, List.of(Map.of("_type", "Image")));
    file.end(Map.of("huggingface", Json.text(Map.of("info", Map.of("features", features)))));
  }

  private void writeGroup() throws IOException {
    if (group.isEmpty()) {
      return;
    }
    ParquetRows.writeGroup(group.stream().map(Cells::of).toList(), columns, properties, file);
    writePixels(schema.getColumnDescription(new String[] {RowSchema.PIXELS}));
    file.endBlock();
    group.clear();
    groupBytes = 0;
  }

  private void writePixels(ColumnDescriptor column) throws IOException {
    Statistics<?> none = Statistics.noopStats(column.getPrimitiveType());
    var levels = Encoding.RLE;
    file.startColumn(column, group.size(), CompressionCodecName.UNCOMPRESSED);
    for (Row row : group) {
      boolean present = row.frames() instanceof Tensor;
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

  record StreamFile(CountingStream out) implements OutputFile {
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
