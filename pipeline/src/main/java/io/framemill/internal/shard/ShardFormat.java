package io.framemill.internal.shard;

import io.framemill.internal.Services;
import io.framemill.internal.Sink;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.SortedMap;
import java.util.function.Predicate;

/** A kind of shard file. To add one, implement this and annotate it with {@code @AutoService}. */
public interface ShardFormat extends Serializable {
  SortedMap<String, ShardFormat> BY_NAME = Services.byName(ShardFormat.class, ShardFormat::name);

  SortedMap<String, ShardFormat> BY_EXTENSION =
      Services.byName(ShardFormat.class, ShardFormat::extension);

  /** Writes rows to a stream, which it leaves open. */
  interface Writer {
    void write(Row row) throws IOException;

    /** Ends the file. */
    default void finish() throws IOException {}
  }

  /** Returns its value of {@code --format}. */
  String name();

  /** Returns its files' extension. */
  default String extension() {
    return name();
  }

  Writer writer(CountingStream out, RowSchema schema) throws IOException;

  /**
   * Streams a shard's rows, which give the same bytes when written again. Without {@code pixels},
   * they may lack their pixels and tensors.
   */
  void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows) throws IOException;

  /** Streams those of a shard's rows that are wanted, with their pixels. */
  default void read(Storage storage, FileInfo shard, Predicate<RowHeader> wanted, Sink<Row> rows)
      throws IOException {
    read(
        storage,
        shard,
        true,
        row -> {
          if (wanted.test(row.header())) {
            rows.accept(row);
          }
        });
  }

  /** Returns the room that a video's names and text take in each of its rows. */
  default long textBytes(VideoMetadata video) {
    return 2 * VideoMetadata.bytesOf(video.videoId())
        + VideoMetadata.bytesOf(video.source())
        + video.manifestBytes();
  }
}
