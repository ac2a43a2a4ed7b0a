package io.framemill.internal.pass;

import io.framemill.internal.sample.ClipSpan;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.spi.Clip;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;

/**
 * What is heard during a clip.
 *
 * @param sound that of its video, which is silence if it has none
 */
record ClipSound(Sound sound, ClipSpan span) {
  private static final Sound SILENCE =
      (first, count, format) -> Waveform.silence(format.channels(), count);

  static ClipSound of(Clip clip, SampledVideo sampled, RowShapes shapes) {
    return new ClipSound(sampled.sound().orElse(SILENCE), shapes.span(clip));
  }

  void read(SoundFormat format, SampleRange.Receiver receiver) throws VideoException, IOException {
    span.samples(format).read(sound, receiver);
  }
}
