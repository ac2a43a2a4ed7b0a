package io.framemill.internal.archive;

import io.framemill.internal.storage.ReadChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Remembers a failure of the storage, which a parser would report as one of the format. */
final class WatchedChannel extends ReadChannel {
  private final ReadChannel file;
  private @Nullable IOException failure;

  WatchedChannel(ReadChannel file) {
    this.file = file;
  }

  @Override
  public int readAt(long at, ByteBuffer target) throws IOException {
    try {
      return file.readAt(at, target);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Throws the storage's failure, if it has had one. */
  void rethrow() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }
}
