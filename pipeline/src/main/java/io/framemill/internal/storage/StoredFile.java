package io.framemill.internal.storage;

import io.framemill.internal.Hashes;
import io.framemill.spi.Blob;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32C;

/**
 * One version of a file, as plugins see it. Closing it frees the temporary copy that it may have.
 */
public final class StoredFile implements Blob, Closeable {
  /** Read at the start, middle and end, to tell a file that was touched from one that changed. */
  private static final int SAMPLE_BYTES = 64 << 10;

  /** Opens the file's bytes. */
  @FunctionalInterface
  public interface Opener {
    ReadChannel open() throws IOException;
  }

  private final FileInfo info;
  private final Opener opener;
  private final Closeable copy;

  public StoredFile(FileInfo info, Opener opener) {
    this(info, opener, () -> {});
  }

  private StoredFile(FileInfo info, Opener opener, Closeable copy) {
    this.info = info;
    this.opener = opener;
    this.copy = copy;
  }

  public static StoredFile ofCopy(FileInfo info, ReadChannel copy) {
    return new StoredFile(info, () -> copy.view(0, copy.size()), copy);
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
    return opener.open();
  }

  /**
   * Returns its size and a checksum of its start, its middle and its end; of a small file, of all.
   * Datasets store it. A file that would have to be fetched whole gives its version instead.
   */
  public String sampleOfContent() throws IOException {
    if (!info.hasRanges()) {
      return info.size() + "@" + info.version();
    }
    try (ReadChannel file = opener.open()) {
      long size = file.size();
      CRC32C checksum = new CRC32C();
      if (size <= 3 * SAMPLE_BYTES) {
        checksum.update(file.readJust(0, (int) size));
      } else {
        for (long start : new long[] {0, (size - SAMPLE_BYTES) / 2, size - SAMPLE_BYTES}) {
          checksum.update(file.readJust(start, SAMPLE_BYTES));
        }
      }
      return size + "#" + checksum.getValue();
    }
  }

  /** Returns whether {@link #sampleOfContent} tells any change. */
  public boolean isSampledWhole() {
    return !info.hasRanges() || info.size() <= 3 * SAMPLE_BYTES;
  }

  /** Returns a checksum of all of it. */
  public String checksum() throws IOException {
    return Hashes.crc32c(new BufferedInputStream(Channels.newInputStream(open()), SAMPLE_BYTES));
  }

  @Override
  public void close() throws IOException {
    copy.close();
  }
}
