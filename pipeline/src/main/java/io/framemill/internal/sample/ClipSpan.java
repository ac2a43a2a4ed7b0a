package io.framemill.internal.sample;

import io.framemill.internal.tensor.SampleRange;
import io.framemill.spi.Clip;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoInfo;
import java.io.Serializable;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The stretch of its video's time that a clip stands for, and so that of its sound.
 *
 * @param start seconds from the video's first frame
 * @param offsets the seconds from there at which each slot's share starts, and then the length
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ClipSpan(double start, double[] offsets) implements Serializable {
  /** A frame that stays longer than this past the end of a range is a still, as a slide is. */
  static final double STILL_SECONDS = 0.5;

  /**
   * Returns the span of a clip.
   *
   * @param seen the part of the video that its sampler saw
   * @param origin when that part starts in the whole video
   * @param rangeEnd when the range that was asked for ends there
   */
  static ClipSpan of(Clip clip, VideoInfo seen, double origin, double rangeEnd) {
    int[] frames = clip.frames();
    TimeSpan span =
        clip.span().or(() -> ofTicks(clip, seen)).orElseGet(() -> ofFrames(frames, seen));
    boolean rise =
        IntStream.range(1, frames.length).allMatch(slot -> frames[slot] >= frames[slot - 1]);
    boolean isEven = !rise || fillEvenly(frames, span, seen);
    double inRange = rangeEnd - origin - span.start();
    boolean hasTicks = isEven && clip.sampleFps().isPresent();
    boolean endsOnAStill = !hasTicks && span.seconds() > inRange + STILL_SECONDS;
    double seconds = endsOnAStill ? Math.max(0, inRange) : span.seconds();
    double[] offsets = new double[frames.length + 1];
    for (int slot = 1; slot < frames.length; slot++) {
      offsets[slot] =
          isEven
              ? seconds * slot / frames.length
              : Math.max(0, Math.min(seconds, seen.timestamp(frames[slot]) - span.start()));
    }
    offsets[frames.length] = seconds;
    return new ClipSpan(origin + span.start(), offsets);
  }

  /** A loader that reckons by the declared rate misses its ticks where frames come unevenly. */
  private static Optional<TimeSpan> ofTicks(Clip clip, VideoInfo video) {
    double rate = clip.modelTimestamps().isEmpty() ? clip.sampleFps().orElse(0) : 0;
    int[] frames = clip.frames();
    return rate > 0
        ? Optional.of(new TimeSpan(video.timestamp(frames[0]), frames.length / rate))
            .filter(ticks -> fillEvenly(frames, ticks, video))
        : Optional.empty();
  }

  private static TimeSpan ofFrames(int[] frames, VideoInfo video) {
    IntSummaryStatistics ends = Arrays.stream(frames).summaryStatistics();
    double start = video.timestamp(ends.getMin());
    return new TimeSpan(start, Math.max(Double.MIN_VALUE, video.end(ends.getMax()) - start));
  }

  /** Returns whether each frame is on screen when its equal share starts, give or take a frame. */
  private static boolean fillEvenly(int[] frames, TimeSpan span, VideoInfo video) {
    double slack = 1 / video.declaredRate();
    return IntStream.range(0, frames.length)
        .allMatch(
            slot -> {
              double tick = span.start() + span.seconds() * slot / frames.length;
              return video.timestamp(frames[slot]) - slack <= tick
                  && tick <= video.end(frames[slot]) + slack;
            });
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
