package io.framemill.plugins.sample;

import io.framemill.spi.Clip;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The times of loaders that divide a frame's number by torchcodec's rate. */
public final class SteadyClock {
  private SteadyClock() {}

  /**
   * Returns the measured rate as torchcodec 0.10 gives it, which rounds the rate to six decimals,
   * and not the duration. The difference decides frame counts, and the tenths of a second in a
   * prompt.
   */
  public static double rate(VideoInfo video) {
    return rate(video.frameCount(), video.duration(), video.declaredRate());
  }

  /** The same, for the whole video that a time range was cut from. */
  public static double rateOfWhole(VideoInfo video) {
    return rate(video.whole().frameCount(), video.whole().duration(), video.declaredRate());
  }

  private static double rate(int frames, double duration, double declaredRate) {
    // A declared rate that gives the same duration has the digits that the rounded one has lost.
    boolean agrees = Math.abs(frames / declaredRate - duration) <= 1e-6;
    double rate = agrees ? declaredRate : frames / duration;
    return Math.max(1, Math.rint(rate * 1e6)) / 1e6;
  }

  /**
   * Returns a clip whose times follow from its frame numbers, as if the rate were steady.
   *
   * @param offset the number that the clock gives to frame 0
   */
  public static Clip timed(int[] frames, VideoInfo video, double rate, int offset) {
    return Clip.of(frames)
        .withModelTiming(
            Arrays.stream(frames).mapToDouble(frame -> (offset + frame) / rate).toArray(),
            (double) frames.length / video.frameCount() * rate);
  }

  /** Returns a clip of images, which have no times of their own. */
  public static Clip atRate(int[] images, double fps) {
    return Clip.of(images)
        .withModelTiming(
            IntStream.range(0, images.length).mapToDouble(i -> i / fps).toArray(), fps);
  }
}
