package io.framemill.internal.copies;

import static java.util.Comparator.comparingLong;

import io.framemill.internal.Hashes;
import io.framemill.internal.row.RowHeader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The coarse half of a clip's look and of its activity, by which the {@link Index} finds it.
 *
 * @param clip any number that tells it from other clips
 * @param video a hash of the id of its video
 */
public record Sketch(
    long clip, long video, long lookEven, long lookOdd, long activityEven, long activityOdd) {
  private static final int BYTES = 6 * Long.BYTES;

  static final Comparator<Sketch> BY_BITS =
      comparingLong(Sketch::lookEven)
          .thenComparingLong(Sketch::activityEven)
          .thenComparingLong(Sketch::lookOdd)
          .thenComparingLong(Sketch::activityOdd);

  /** Puts equal pictures side by side, the least clip first. */
  static final Comparator<Sketch> ORDER = BY_BITS.thenComparingLong(Sketch::clip);

  public static Sketch of(long clip, String id, Signature signature) {
    Hash look = signature.look();
    Hash activity = signature.activity();
    return new Sketch(
        clip,
        Hashes.of(RowHeader.videoOf(id)),
        look.coarseEven(),
        look.coarseOdd(),
        activity.coarseEven(),
        activity.coarseOdd());
  }

  /** A shuffle carries each many times, so they go without JSON. */
  public static byte[] pack(List<Sketch> sketches) {
    ByteBuffer bytes = ByteBuffer.allocate(sketches.size() * BYTES);
    sketches.forEach(
        it ->
            bytes
                .putLong(it.clip)
                .putLong(it.video)
                .putLong(it.lookEven)
                .putLong(it.lookOdd)
                .putLong(it.activityEven)
                .putLong(it.activityOdd));
    return bytes.array();
  }

  public static List<Sketch> unpack(Iterable<byte[]> packs) {
    List<Sketch> sketches = new ArrayList<>();
    for (byte[] pack : packs) {
      for (ByteBuffer bytes = ByteBuffer.wrap(pack); bytes.hasRemaining(); ) {
        sketches.add(
            new Sketch(
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong()));
      }
    }
    return sketches;
  }

  /** Returns in how many of 256 bits it differs from another, or from that one's mirror image. */
  int distance(Sketch other) {
    int odd =
        Long.bitCount(lookOdd ^ other.lookOdd) + Long.bitCount(activityOdd ^ other.activityOdd);
    return Long.bitCount(lookEven ^ other.lookEven)
        + Long.bitCount(activityEven ^ other.activityEven)
        + Math.min(odd, 2 * Long.SIZE - odd);
  }
}
