package io.framemill.internal.tensor;

import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;

/**
 * Neighbouring samples of a video's sound.
 *
 * @param from the first
 * @param to the one after the last
 */
public record SampleRange(SoundFormat format, long from, long to) {
  /** No more is read at once, so that memory does not follow a clip's length. */
  private static final int STRETCH_SECONDS = 4;

  /** Takes the stretches of a range, in order. */
  @FunctionalInterface
  public interface Receiver {
    void accept(Waveform stretch) throws VideoException, IOException;
  }

  public long length() {
    return to - from;
  }

  /** Returns the size of its tensor. */
  public long bytes() {
    return length() * format.channels() * Float.BYTES;
  }

  /** Hands its samples over, a few seconds at a time. */
  public void read(Sound sound, Receiver receiver) throws VideoException, IOException {
    int most = STRETCH_SECONDS * format.rate();
    for (long first = from; first < to; first += most) {
      receiver.accept(sound.read(first, (int) Math.min(most, to - first), format));
    }
  }
}
