package io.framemill.internal.copies;

import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/**
 * The signs of a {@link Spectrum}. Those of unrelated pictures differ in about half of their 256
 * bits. A mirror leaves the even terms alone, and inverts the odd ones.
 */
record Hash(long coarseEven, long coarseOdd, long fineEven, long fineOdd) {
  static final int BYTES = 4 * Long.BYTES;

  static Hash random(RandomGenerator bits) {
    return new Hash(bits.nextLong(), bits.nextLong(), bits.nextLong(), bits.nextLong());
  }

  static Hash read(ByteBuffer bytes) {
    return new Hash(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong());
  }

  void write(ByteBuffer bytes) {
    bytes.putLong(coarseEven).putLong(coarseOdd).putLong(fineEven).putLong(fineOdd);
  }

  int distance(Hash other, boolean mirrored) {
    long mirror = mirrored ? -1 : 0;
    return Long.bitCount(coarseEven ^ other.coarseEven)
        + Long.bitCount(fineEven ^ other.fineEven)
        + Long.bitCount(coarseOdd ^ other.coarseOdd ^ mirror)
        + Long.bitCount(fineOdd ^ other.fineOdd ^ mirror);
  }
}
