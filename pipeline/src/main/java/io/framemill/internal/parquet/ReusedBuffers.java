package io.framemill.internal.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferAllocator;

/**
 * Gives each row group of a file the memory of the one before. A new 16 MiB for each would outlive
 * the young generation while its rows are worked on, and cause a full collection every few groups.
 */
final class ReusedBuffers implements ByteBufferAllocator {
  /** A page that lies in two buffers is copied into a third. */
  static final int MAX_BYTES = 128 << 20;

  private byte[] free = {};

  @Override
  public ByteBuffer allocate(int size) {
    // The small columns must leave it to the frames.
    if (size > free.length || size < free.length / 4) {
      return ByteBuffer.allocate(size);
    }
    ByteBuffer buffer = ByteBuffer.wrap(free).slice(0, size);
    free = new byte[0];
    return buffer;
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each starts where its array does.
  @Override
  public void release(ByteBuffer buffer) {
    if (buffer.array().length > free.length) {
      free = buffer.array();
    }
  }

  @Override
  public boolean isDirect() {
    return false;
  }
}
