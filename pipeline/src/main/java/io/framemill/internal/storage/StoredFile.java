package io.framemill.internal.storage;

import io.framemill.internal.Hashes;
import io.framemill.spi.Blob;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, as plugins see it. Closing it frees the temporary copy that it may have.
 */
public final class StoredFile implements Blob, Closeable {
  private final Store store;
  private final FileInfo info;
  private final Traffic traffic;
  private final @Nullable ReadChannel copy;

  StoredFile(Store store, FileInfo info, Traffic traffic, @Nullable ReadChannel copy) {
    this.store = store;
    this.info = info;
    this.traffic = traffic;
    this.copy = copy;
  }

  public FileInfo info() {
    return info;
  }

  @Override
  public String location() {
    return Locations.scrub(info.location());
  }

  @Override
  public String version() {
    // Two URLs that differ only in their query can be two files.
    return info.size()
        + "@"
        + info.version()
        + (location().equals(info.location()) ? "" : "/" + Hashes.hex(info.location()));
  }

  @Override
  public SeekableByteChannel open() throws IOException {
    return copy == null ? store.open(info, traffic) : copy.view();
  }

  @Override
  public void close() throws IOException {
    if (copy != null) {
      copy.close();
    }
  }
}
