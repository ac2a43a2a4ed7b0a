package io.framemill.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** What every channel that only reads has in common. */
abstract class ReadChannel implements SeekableByteChannel {
  private long position;
  private boolean open = true;

  /** Reads at least one byte at a position before the end, or returns -1. */
  abstract int readAt(long at, ByteBuffer target) throws IOException;

  /** Returns a channel on the same bytes, which has its own position and leaves this one open. */
  final ReadChannel view() {
    return new ReadChannel() {
      @Override
      int readAt(long at, ByteBuffer target) throws IOException {
        return ReadChannel.this.readAt(at, target);
      }

      @Override
      public long size() throws IOException {
        return ReadChannel.this.size();
      }
    };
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
