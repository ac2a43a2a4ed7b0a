package io.framemill.internal.shard;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.auto.service.AutoService;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.framemill.internal.Sink;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** TFRecord: each record's length and its bytes, each followed by a masked CRC-32C. */
@AutoService(ShardFormat.class)
public record TfRecordFormat() implements ShardFormat {
  private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;

  @Override
  public String name() {
    return "tfrecord";
  }

  /** A SequenceExample has the names and the text again, under the keys that other readers know. */
  @Override
  public long textBytes(VideoMetadata video) {
    return ShardFormat.super.textBytes(video)
        + Stream.of(video.videoId(), video.source(), video.label(), video.label(), video.caption())
            .mapToLong(VideoMetadata::bytesOf)
            .sum();
  }

  @Override
  public Writer writer(CountingStream out, RowSchema schema) {
    return row -> {
      ByteString example = SequenceExamples.encode(row);
      writeChecked(out, record -> record.writeFixed64NoTag(example.size()));
      writeChecked(out, record -> record.writeRawBytes(example));
    };
  }

  private static void writeChecked(OutputStream out, Sink<CodedOutputStream> content)
      throws IOException {
    CRC32C checksum = new CRC32C();
    CodedOutputStream checked =
        CodedOutputStream.newInstance(new CheckedOutputStream(out, checksum));
    content.accept(checked);
    checked.flush();
    out.write(
        ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(masked(checksum)).array());
  }

  @Override
  public void read(Storage storage, FileInfo shard, boolean pixels, Sink<Row> rows)
      throws IOException {
    try (InputStream in = storage.read(shard)) {
      for (long left = shard.size(); left > 0; ) {
        int length = Math.toIntExact(readChecked(in, Long.BYTES).getLong());
        rows.accept(
            SequenceExamples.decode(UnsafeByteOperations.unsafeWrap(readChecked(in, length))));
        left -= HEAD_BYTES + (long) length + Integer.BYTES;
      }
    }
  }

  private static ByteBuffer readChecked(InputStream in, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(length + Integer.BYTES)).order(LITTLE_ENDIAN);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), 0, Math.min(length, bytes.limit()));
    if (bytes.limit() < length + Integer.BYTES || bytes.getInt(length) != masked(checksum)) {
      throw new IOException("a record is cut short, or does not match its checksum");
    }
    return bytes.limit(length);
  }

  private static int masked(CRC32C checksum) {
    return Integer.rotateRight((int) checksum.getValue(), 15) + 0xa282ead8;
  }
}
