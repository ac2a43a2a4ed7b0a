package io.framemill.internal.format;

import static io.framemill.internal.format.Origin.bytesOf;

import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Item;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;

/** The kinds of shard. */
public enum Format {
  PARQUET,
  TFRECORD;

  /** Writes rows to a stream, which it leaves open. */
  public interface Writer {
    void write(Row row) throws IOException;

    /** Ends the file. */
    void finish() throws IOException;
  }

  public Writer writer(OutputStream out) throws IOException {
    return this == PARQUET ? new ParquetShard(out) : new TfRecordShard(out);
  }

  /** Returns the room that a video's names and text take in each of its rows. */
  public long textBytes(Origin video) {
    long names = bytesOf(video.videoId()) + bytesOf(video.source());
    long columns = bytesOf(video.videoId()) + names + video.manifestBytes();
    // A SequenceExample has these again, under the keys that other readers know.
    return this == PARQUET
        ? columns
        : columns + names + 2 * bytesOf(video.label()) + bytesOf(video.caption());
  }

  /** Streams a shard's rows; without {@code pixels}, rows may lack their pixels and tensors. */
  public void read(Storage storage, Item shard, boolean pixels, Sink<Row> rows) throws IOException {
    if (this == PARQUET) {
      ParquetRows.read(storage, shard, pixels, rows);
    } else {
      TfRecordShard.read(storage, shard, rows);
    }
  }

  /** Returns its name, which is also its files' extension. */
  @Override
  public String toString() {
    return Words.of(this);
  }
}
