package io.framemill.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** Hashes that are the same on every machine and in every release, since datasets store them. */
public final class Hashes {
  private Hashes() {}

  /** Returns 64 bits of the SHA-256 of the parts' texts. */
  public static long of(@Nullable Object... parts) {
    MessageDigest digest = sha256();
    for (Object part : parts) {
      digest.update(String.valueOf(part).getBytes(UTF_8));
      digest.update((byte) 0);
    }
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  public static String hex(@Nullable Object... parts) {
    return HexFormat.of().toHexDigits(of(parts));
  }

  /** Reads a stream to its end, closes it, and returns its CRC-32C in hexadecimal. */
  public static String crc32c(InputStream bytes) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(bytes, new CRC32C())) {
      in.transferTo(OutputStream.nullOutputStream());
      return spell(in.getChecksum());
    }
  }

  /** Returns a checksum of 32 bits as datasets store it. */
  public static String spell(Checksum checksum) {
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** Deals a name to one of several buckets. No dataset depends on the result. */
  public static int bucket(String purpose, String name, int buckets) {
    return new SplittableRandom(((long) purpose.hashCode() << 32) + name.hashCode())
        .nextInt(buckets);
  }
}
