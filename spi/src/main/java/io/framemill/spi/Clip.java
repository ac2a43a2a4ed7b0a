package io.framemill.spi;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The frames of one clip, in the order in which they are stored. Immutable. */
public final class Clip implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] frames;
  private final int unpaddedLength;
  private final double @Nullable [] modelTimestamps;
  private final double sampleFps;
  private final @Nullable TimeSpan span;

  private Clip(
      int[] frames,
      int unpaddedLength,
      double @Nullable [] modelTimestamps,
      double sampleFps,
      @Nullable TimeSpan span) {
    this.frames = frames;
    this.unpaddedLength = unpaddedLength;
    this.modelTimestamps = modelTimestamps;
    this.sampleFps = sampleFps;
    this.span = span;
  }

  /** Returns a clip of one or more frames, numbered from 0. Repeats and order are kept. */
  public static Clip of(int... frames) {
    if (frames.length == 0) {
      throw new IllegalArgumentException("a clip needs at least one frame");
    }
    return new Clip(frames.clone(), frames.length, null, 0, null);
  }

  /**
   * Returns this clip with the times that the model is told, in place of the true ones.
   *
   * @param timestamps seconds, one for each frame
   * @param sampleFps the frame rate that the model is told
   */
  public Clip withModelTiming(double[] timestamps, double sampleFps) {
    if (timestamps.length != frames.length) {
      throw new IllegalArgumentException(
          timestamps.length + " timestamps for a clip of " + frames.length + " frames");
    }
    return new Clip(frames, unpaddedLength, timestamps.clone(), sampleFps, span);
  }

  /**
   * Returns this clip with the rate that it was taken at, which its frames' times only come near.
   */
  public Clip atRate(double fps) {
    return new Clip(frames, unpaddedLength, modelTimestamps, fps, span);
  }

  /**
   * Returns this clip with the time that it stands for, which is that of its sound. Without one, a
   * clip that keeps to its {@linkplain #atRate rate} lasts a tick for each frame, and any other
   * runs from its earliest frame to the end of its latest.
   *
   * @param time on the clock of the video that the sampler was given
   */
  public Clip withSpan(TimeSpan time) {
    return new Clip(frames, unpaddedLength, modelTimestamps, sampleFps, time);
  }

  /** Returns this clip with its last frame, and that frame's time, repeated up to a length. */
  public Clip paddedTo(int length) {
    if (length <= frames.length) {
      return this;
    }
    int[] padded = Arrays.copyOf(frames, length);
    Arrays.fill(padded, frames.length, length, frames[frames.length - 1]);
    double[] times = null;
    if (modelTimestamps != null) {
      times = Arrays.copyOf(modelTimestamps, length);
      Arrays.fill(times, frames.length, length, times[frames.length - 1]);
    }
    return new Clip(padded, unpaddedLength, times, sampleFps, span);
  }

  /** Returns this clip with other frames in the place of its own, and times that follow them. */
  Clip movedTo(int[] others, VideoInfo video) {
    if (others.length != frames.length) {
      throw new IllegalArgumentException(
          others.length + " frames for a clip of " + frames.length + " frames");
    }
    if (modelTimestamps == null) {
      return new Clip(others.clone(), unpaddedLength, null, sampleFps, span);
    }
    double[] times = new double[frames.length];
    for (int i = 0; i < times.length; i++) {
      double shift = video.timestamp(others[i]) - video.timestamp(frames[i]);
      // A model's clock is not quite the video's, so a shift alone could turn it back.
      boolean follows = i > 0 && modelTimestamps[i] >= modelTimestamps[i - 1];
      double least = follows ? times[i - 1] : Math.min(0, modelTimestamps[i]);
      times[i] = Math.max(least, modelTimestamps[i] + shift);
    }
    return new Clip(others.clone(), unpaddedLength, times, sampleFps, span);
  }

  /** Returns the frame numbers, padding included. */
  public int[] frames() {
    return frames.clone();
  }

  /** Returns the number of stored frames, padding included. */
  public int length() {
    return frames.length;
  }

  /** Returns the number of frames before {@link #paddedTo} added any. */
  public int unpaddedLength() {
    return unpaddedLength;
  }

  /** Returns the times set by {@link #withModelTiming}, if any. */
  public Optional<double[]> modelTimestamps() {
    return Optional.ofNullable(modelTimestamps).map(double[]::clone);
  }

  /** Returns the rate set by {@link #withModelTiming} or {@link #atRate}, if any. */
  public OptionalDouble sampleFps() {
    return modelTimestamps == null && sampleFps == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(sampleFps);
  }

  /** Returns the time set by {@link #withSpan}, if any. */
  public Optional<TimeSpan> span() {
    return Optional.ofNullable(span);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Clip that
        && Arrays.equals(frames, that.frames)
        && unpaddedLength == that.unpaddedLength
        && Arrays.equals(modelTimestamps, that.modelTimestamps)
        && Double.compare(sampleFps, that.sampleFps) == 0
        && Objects.equals(span, that.span);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(frames) + unpaddedLength;
  }

  @Override
  public String toString() {
    return Arrays.toString(frames);
  }
}
