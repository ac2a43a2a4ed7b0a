package io.framemill.spi;

/**
 * An extractor that hears a clip and sees none of its frames, so none is decoded for it. Its {@link
 * Extraction} gets the clip's sound in stretches of a few seconds, in order and numbered from 0. A
 * video without sound gives silence.
 */
public interface SoundExtractor extends Extractor<Waveform> {
  /** Returns the form in which it gets the sound, whatever {@code --audio} says. */
  SoundFormat format();

  @Override
  default Needs needs() {
    return Needs.SOUND;
  }

  /** Is never called. */
  @Override
  default Measure.Preview<Waveform> preview() {
    throw new UnsupportedOperationException("it sees no frame");
  }
}
