package io.framemill.internal.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** What every channel that only reads has in common. */
public abstract class ReadChannel implements SeekableByteChannel {
  private long position;
  private boolean open = true;

  /** Reads at least one byte at a position before the end, or returns -1. */
  public abstract int readAt(long at, ByteBuffer target) throws IOException;

  /**
   * Returns a channel on some of the bytes, which has its own position and leaves this one open.
   */
  public final ReadChannel view(long start, long length) {
    return window(start, length, () -> {});
  }

  /** Returns a channel that takes this one's place, and reads nothing outside some of its bytes. */
  public ReadChannel narrowedTo(long start, long length) {
    return window(start, length, this);
  }

  private ReadChannel window(long start, long length, Closeable owned) {
    return new ReadChannel() {
      @Override
      public int readAt(long at, ByteBuffer target) throws IOException {
        if (at >= length) {
          return -1;
        }
        int limit = target.limit();
        target.limit(target.position() + (int) Math.min(target.remaining(), length - at));
        try {
          return ReadChannel.this.readAt(start + at, target);
        } finally {
          target.limit(limit);
        }
      }

      @Override
      public long size() {
        return length;
      }

      @Override
      public void close() throws IOException {
        super.close();
        owned.close();
      }
    };
  }

  /** Returns some bytes, or those of them that there are, and fetches no others. */
  public byte[] readJust(long start, int length) throws IOException {
    return Channels.newInputStream(view(start, length)).readAllBytes();
  }

  @Override
  public final int read(ByteBuffer target) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    }
    int read = target.hasRemaining() ? readAt(position, target) : 0;
    position += Math.max(0, read);
    return read;
  }

  @Override
  public final long position() {
    return position;
  }

  @Override
  public final SeekableByteChannel position(long newPosition) {
    position = newPosition;
    return this;
  }

  @Override
  public final int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public final SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public final boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws IOException {
    open = false;
  }
}
