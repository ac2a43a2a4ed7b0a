package io.framemill.spi;

import java.io.Serializable;

/**
 * The form in which sound is wanted.
 *
 * @param rate samples a second, from 1,000 to 384,000
 * @param channels from 1 to 8
 */
public record SoundFormat(int rate, int channels) implements Serializable {
  /** Checks the bounds. */
  public SoundFormat {
    if (rate < 1000 || rate > 384_000) {
      throw new IllegalArgumentException(
          "rate must be from 1000 to 384000 samples a second, not " + rate);
    }
    if (channels < 1 || channels > 8) {
      throw new IllegalArgumentException("channels must be from 1 to 8, not " + channels);
    }
  }
}
