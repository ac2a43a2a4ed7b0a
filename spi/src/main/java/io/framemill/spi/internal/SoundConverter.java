package io.framemill.spi.internal;

import io.framemill.spi.Sound;
import io.framemill.spi.Waveform;

/**
 * Brings stored sound into other formats. The built-in plugins provide it, since they have FFmpeg.
 */
public interface SoundConverter {
  /** Returns samples at some rate as sound that can be read in any format. */
  Sound of(Waveform samples, int rate);
}
