package io.framemill.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A local file that counts what is read of it. */
final class FileReadChannel extends ReadChannel {
  private final FileChannel file;
  private final long size;
  private final Traffic traffic;

  FileReadChannel(FileChannel file, Traffic traffic) throws IOException {
    this.file = file;
    this.size = file.size();
    this.traffic = traffic;
  }

  @Override
  public int readAt(long at, ByteBuffer target) throws IOException {
    int read = file.read(target, at);
    traffic.fetched(Math.max(0, read));
    return read;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void close() throws IOException {
    super.close();
    file.close();
  }
}
