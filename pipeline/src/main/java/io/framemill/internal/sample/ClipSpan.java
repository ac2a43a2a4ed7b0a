package io.framemill.internal.sample;

import io.framemill.internal.tensor.SampleRange;
import io.framemill.spi.Clip;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoInfo;
import java.io.Serializable;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The stretch of its video's time that a clip stands for, and so that of its sound.
 *
 * @param start seconds from the video's first frame
 * @param offsets the seconds from there at which each slot's share starts, and then the length
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ClipSpan(double start, double[] offsets) implements Serializable {
  /**
   * Returns the span of a clip.
   *
   * @param seen the part of the video that its sampler saw
   * @param origin when that part starts in the whole video
   */
  static ClipSpan of(Clip clip, VideoInfo seen, double origin) {
    int[] frames = clip.frames();
    IntSummaryStatistics ends = Arrays.stream(frames).summaryStatistics();
    OptionalDouble tick = clip.firstTick(seen);
    // Where footage is missing, so are ticks.
    if (tick.isPresent()
        && IntStream.rangeClosed(ends.getMin() + 1, ends.getMax()).noneMatch(seen::followsGap)) {
      return even(
          origin + tick.getAsDouble(),
          frames.length / clip.sampleFps().orElseThrow(),
          frames.length);
    }
    double start = seen.timestamp(ends.getMin());
    double seconds = seen.end(ends.getMax()) - start;
    if (IntStream.range(1, frames.length).anyMatch(slot -> frames[slot] < frames[slot - 1])) {
      return even(origin + start, seconds, frames.length);
    }
    DoubleStream shown = Arrays.stream(frames).mapToDouble(frame -> seen.timestamp(frame) - start);
    return new ClipSpan(
        origin + start, DoubleStream.concat(shown, DoubleStream.of(seconds)).toArray());
  }

  private static ClipSpan even(double start, double seconds, int slots) {
    return new ClipSpan(
        start,
        IntStream.rangeClosed(0, slots).mapToDouble(slot -> seconds * slot / slots).toArray());
  }

  public double seconds() {
    return offsets[offsets.length - 1];
  }

  /** Returns all its samples. */
  public SampleRange samples(SoundFormat format) {
    return samples(format, 0, offsets.length - 1);
  }

  /** Returns the samples that go with some slots. Those of all parts join to the whole. */
  SampleRange samples(SoundFormat format, int fromSlot, int toSlot) {
    long first = Math.round(start * format.rate());
    return new SampleRange(
        format,
        first + Math.round(offsets[fromSlot] * format.rate()),
        first + Math.round(offsets[toSlot] * format.rate()));
  }
}
