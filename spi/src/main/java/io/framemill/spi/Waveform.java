package io.framemill.spi;

import java.util.Arrays;

/**
 * A stretch of sound, on a scale of -1 to 1. Neither side changes one once it is handed over.
 *
 * @param samples by channel, and then in order of time
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Waveform(float[][] samples) {
  /** Checks that there are channels, all of one length. */
  public Waveform {
    if (Arrays.stream(samples).mapToInt(channel -> channel.length).distinct().count() != 1) {
      throw new IllegalArgumentException("a waveform needs one or more channels of one length");
    }
  }

  /** Returns a waveform of zeros. */
  public static Waveform silence(int channels, int length) {
    return new Waveform(new float[channels][length]);
  }

  /** Returns the number of channels. */
  public int channels() {
    return samples.length;
  }

  /** Returns the number of samples in each channel. */
  public int length() {
    return samples[0].length;
  }
}
