package io.framemill.internal.shard;

import io.framemill.internal.Sink;
import io.framemill.internal.parquet.ParquetCodecs;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Field;
import io.framemill.spi.Size;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Prints the milliseconds that it takes to write 256 MiB of rows of a given size to nowhere: by
 * Framemill's writer, and by {@code ParquetWriter} with the pixels alone. benchmarks/speed.py runs
 * it.
 */
public final class ParquetBenchmark {
  private static final long SHARD_BYTES = 256 << 20;
  private static final int ROUNDS = 8;

  private ParquetBenchmark() {}

  public static void main(String[] frameCounts) throws IOException {
    // ParquetWriter warns of each row group that holds a large row.
    java.util.logging.LogManager.getLogManager().reset();
    for (String count : frameCounts) {
      int frames = Integer.parseInt(count);
      Size size = new Size(224, 224);
      RowHeader header =
          new RowHeader(
              new VideoMetadata("v", "v.mp4", frames, 30, size, null, null, null, List.of()),
              new RowPosition(0, 1, 0, 1, 0, 1),
              new int[frames],
              new double[frames],
              new double[frames],
              30,
              size,
              Layout.THWC,
              Dtype.UINT8,
              "raw");
      Row row = new Row(header, header.framesOf(new byte[header.rawBytes()]), List.of());
      System.out.println(
          bestMillis(row, ParquetBenchmark::own)
              + " "
              + bestMillis(row, ParquetBenchmark::library));
    }
  }

  private static double bestMillis(Row row, Sink<List<Row>> writer) throws IOException {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      writer.accept(Collections.nCopies((int) (SHARD_BYTES / row.pixels().length), row));
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e6;
  }

  private static void own(List<Row> rows) throws IOException {
    ShardFormat.Writer writer =
        new ParquetFormat()
            .writer(
                new CountingStream(OutputStream.nullOutputStream()),
                new RowSchema(Field.Type.TENSOR, List.of()));
    for (Row row : rows) {
      writer.write(row);
    }
    writer.finish();
  }

  private static void library(List<Row> rows) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { optional binary pixels; }");
    try (var writer =
        ExampleParquetWriter.builder(
                new ParquetShardWriter.StreamFile(
                    new CountingStream(OutputStream.nullOutputStream())))
            .withConf(new PlainParquetConfiguration())
            .withCodecFactory(new ParquetCodecs())
            .withType(schema)
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .withPageWriteChecksumEnabled(false)
            .withRowGroupSize(16L << 20)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(1)
            .build()) {
      for (Row row : rows) {
        writer.write(
            new SimpleGroup(schema).append("pixels", Binary.fromConstantByteArray(row.pixels())));
      }
    }
  }
}
