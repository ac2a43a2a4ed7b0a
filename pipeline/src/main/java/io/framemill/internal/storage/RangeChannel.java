package io.framemill.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** A remote file, fetched in ranges: small ones after a seek, larger while reading goes on. */
public final class RangeChannel extends ReadChannel {
  private static final int MIN_RANGE = 128 << 10;
  private static final int MAX_RANGE = 8 << 20;
  private static final int MAX_KEPT_BYTES = 16 << 20;

  /** Fetches the bytes asked for, or at least the first of them. */
  @FunctionalInterface
  public interface Ranges {
    byte[] fetch(long start, int length) throws IOException;

    default void close() throws IOException {}
  }

  private record Block(long start, byte[] bytes) {
    long end() {
      return start + bytes.length;
    }
  }

  private final long size;
  private final Ranges ranges;

  /** The latest first. A demuxer comes back to the header, which should not cost a request. */
  private final Deque<Block> kept = new ArrayDeque<>();

  private long keptBytes;
  private long runEnd = -1;
  private long runLength;

  public RangeChannel(long size, Ranges ranges) {
    this.size = size;
    this.ranges = ranges;
  }

  /** Reads the body of a range. */
  public static byte[] readExactly(InputStream body, int length, Traffic traffic)
      throws IOException {
    byte[] bytes = body.readNBytes(length);
    traffic.fetched(bytes.length);
    if (bytes.length < length) {
      throw new IOException("the connection was cut");
    }
    return bytes;
  }

  @Override
  public int readAt(long at, ByteBuffer target) throws IOException {
    if (at >= size) {
      return -1;
    }
    Optional<Block> known =
        kept.stream().filter(block -> block.start <= at && at < block.end()).findFirst();
    Block block = known.isPresent() ? known.get() : fetch(at);
    int length = (int) Math.min(target.remaining(), block.end() - at);
    target.put(block.bytes, (int) (at - block.start), length);
    return length;
  }

  @Override
  public byte[] readJust(long start, int length) throws IOException {
    return Channels.newInputStream(narrowedTo(start, Math.min(length, size - start)))
        .readAllBytes();
  }

  @Override
  public ReadChannel narrowedTo(long start, long length) {
    return new RangeChannel(
        length,
        new Ranges() {
          @Override
          public byte[] fetch(long at, int some) throws IOException {
            return ranges.fetch(start + at, some);
          }

          @Override
          public void close() throws IOException {
            RangeChannel.this.close();
          }
        });
  }

  private Block fetch(long at) throws IOException {
    // Stepping over another track's samples still counts as reading on.
    runLength = at >= runEnd && at - runEnd < MIN_RANGE ? runLength : 0;
    int length = (int) Math.min(size - at, Math.max(MIN_RANGE, Math.min(MAX_RANGE, runLength / 2)));
    Block block = new Block(at, ranges.fetch(at, length));
    runLength += block.bytes.length;
    runEnd = block.end();
    kept.addFirst(block);
    keptBytes += block.bytes.length;
    while (keptBytes > MAX_KEPT_BYTES) {
      keptBytes -= kept.removeLast().bytes.length;
    }
    return block;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void close() throws IOException {
    super.close();
    ranges.close();
  }
}
