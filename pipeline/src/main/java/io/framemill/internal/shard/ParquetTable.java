package io.framemill.internal.shard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.parquet.ParquetInput;
import io.framemill.internal.row.ColumnType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;

/**
 * A small Parquet file beside the shards. Its pages have checksums, since no receipt has its own.
 */
public final class ParquetTable {
  private ParquetTable() {}

  /** Writes one record or more. */
  public static void write(
      Map<String, ColumnType> columns, List<ObjectNode> records, OutputStream out)
      throws IOException {
    // Readers skip by statistics, which no checksum covers.
    ParquetProperties properties =
        ParquetProperties.builder()
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .withSizeStatisticsEnabled(false)
            .withPageWriteChecksumEnabled(true)
            .build();
    ParquetFileWriter file =
        new ParquetFileWriter(
            new ParquetShardWriter.StreamFile(new CountingStream(out)),
            ParquetRows.schema(columns),
            ParquetFileWriter.Mode.CREATE,
            Long.MAX_VALUE,
            0,
            null,
            properties);
    file.start();
    ParquetRows.writeGroup(records, columns, properties, file);
    file.endBlock();
    file.end(Map.of());
  }

  /** Reads the records of a file that has to have just these columns. */
  public static List<ObjectNode> read(Map<String, ColumnType> columns, byte[] file)
      throws IOException {
    List<ObjectNode> records = new ArrayList<>();
    try (ParquetInput input = new ParquetInput(new SeekableInMemoryByteChannel(file), "it")) {
      if (!input.schema().equals(ParquetRows.schema(columns))) {
        throw new IOException("it has other columns");
      }
      for (int group = 0; group < input.rowGroups().size(); group++) {
        input.read(group, input.schema(), records::add);
      }
    }
    return records;
  }
}
