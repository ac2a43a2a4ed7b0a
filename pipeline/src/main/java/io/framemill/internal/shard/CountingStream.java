package io.framemill.internal.shard;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** A stream that knows the size and the CRC-32C of what was written to it. */
public final class CountingStream extends CheckedOutputStream {
  private long bytes;

  public CountingStream(OutputStream out) {
    super(out, new CRC32C());
  }

  public long bytes() {
    return bytes;
  }

  @Override
  public void write(int b) throws IOException {
    super.write(b);
    bytes++;
  }

  @Override
  public void write(byte[] buffer, int offset, int length) throws IOException {
    super.write(buffer, offset, length);
    bytes += length;
  }
}
