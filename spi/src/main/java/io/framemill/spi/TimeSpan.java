package io.framemill.spi;

import java.io.Serializable;

/**
 * A stretch of a video's time.
 *
 * @param start seconds from the first frame's start
 * @param seconds its length
 */
public record TimeSpan(double start, double seconds) implements Serializable {
  /** Checks that it starts within the video, and has a length. */
  public TimeSpan {
    if (!(start >= 0 && seconds > 0 && Double.isFinite(start + seconds))) {
      throw new IllegalArgumentException(
          "a span cannot last " + seconds + " s from " + start + " s");
    }
  }
}
