package io.framemill.internal.copies;

import io.framemill.spi.Span;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a clip looks like and how it changes, in about a kilobyte. Datasets store its {@link
 * #bytes}.
 *
 * @param sourceArea the pixels in a frame of its video, without any bars
 * @param frames from the least to past the greatest number of its frames in that video
 * @param look that of its mean frame
 * @param activity that of a picture of how much each pixel changes
 * @param moments none for a blank clip, which is a copy of nothing
 */
public record Signature(
    long sourceArea, Span frames, Hash look, Hash activity, List<Moment> moments) {
  /** It goes up whenever the same clip would get other bytes. */
  public static final int VERSION = 1;

  private static final int HEAD_BYTES = Long.BYTES + 2 * Integer.BYTES + 2 * Hash.BYTES;
  private static final int MOMENT_BYTES = 2 * Float.BYTES + 2 * Hash.BYTES;

  /**
   * The mean of some neighbouring frames.
   *
   * @param seconds since the clip's start
   * @param change of what it has that the clip's mean frame lacks. A fixed camera's moments differ
   *     only in this.
   * @param strength that of the change
   */
  record Moment(float seconds, Hash look, Hash change, float strength) {}

  public static Signature of(byte[] stored) {
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    return new Signature(
        bytes.getLong(),
        new Span(bytes.getInt(), bytes.getInt()),
        Hash.read(bytes),
        Hash.read(bytes),
        Stream.generate(
                () ->
                    new Moment(
                        bytes.getFloat(), Hash.read(bytes), Hash.read(bytes), bytes.getFloat()))
            .limit(bytes.remaining() / MOMENT_BYTES)
            .toList());
  }

  public byte[] bytes() {
    ByteBuffer bytes = ByteBuffer.allocate(HEAD_BYTES + moments.size() * MOMENT_BYTES);
    bytes.putLong(sourceArea).putInt(frames.from()).putInt(frames.to());
    look.write(bytes);
    activity.write(bytes);
    for (Moment moment : moments) {
      moment.look.write(bytes.putFloat(moment.seconds));
      moment.change.write(bytes);
      bytes.putFloat(moment.strength);
    }
    return bytes.array();
  }

  public boolean isBlank() {
    return moments.isEmpty();
  }

  double seconds() {
    return moments.get(moments.size() - 1).seconds - moments.get(0).seconds;
  }

  double strongestChange() {
    return moments.stream().mapToDouble(Moment::strength).max().orElse(0);
  }
}
