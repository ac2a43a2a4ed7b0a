package io.framemill.internal.shard;

import com.google.auto.service.AutoService;
import io.framemill.internal.Sink;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.function.Predicate;

/** Uncompressed Parquet, with a column for each of a row's fields. */
@AutoService(ShardFormat.class)
public record ParquetFormat() implements ShardFormat {
  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public Writer writer(CountingStream out, RowSchema schema) throws IOException {
    return new ParquetShardWriter(out, schema);
  }

  @Override
  public void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows)
      throws IOException {
    ParquetRows.read(storage, shard, pixels, rows);
  }

  @Override
  public void read(Storage storage, FileInfo shard, Predicate<RowHeader> wanted, Sink<Row> rows)
      throws IOException {
    ParquetRows.read(storage, shard, wanted, rows);
  }
}
