package io.framemill.plugins.sample;

import io.framemill.spi.Clip;
import io.framemill.spi.VideoInfo;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Compares the times of frames, which containers round. */
public final class Times {
  /** Times this close are one instant, however their divisions were rounded. */
  private static final double SAME_INSTANT = 1e-6;

  /** Matroska rounds to milliseconds, and QuickTime to 600ths of a second. */
  private static final double COARSEST_ROUNDING = 0.0017;

  private Times() {}

  /**
   * Gives neighbouring frames their video's rate, if only rounded times say that they have another.
   */
  public static Clip atOwnRate(Clip neighbours, VideoInfo video) {
    int[] frames = neighbours.frames();
    double span = video.timestamp(frames[frames.length - 1]) - video.timestamp(frames[0]);
    boolean steady =
        span > 0 && Math.abs(span - (frames.length - 1) / video.declaredRate()) < COARSEST_ROUNDING;
    return steady ? neighbours.atRate(video.declaredRate()) : neighbours;
  }

  /** Returns how many seconds late a frame may start, and still count as on time. */
  public static double slack(VideoInfo video) {
    // Two rounded times are less than one unit out; a whole unit is a true difference.
    return Math.max(SAME_INSTANT, roundingOf(video) - SAME_INSTANT);
  }

  /**
   * Returns the unit that the times were rounded to, or 0 if they are exact. It shows in the steps,
   * such as 33, 34 and 33 ms, even after a copy into a container with a finer clock.
   */
  private static double roundingOf(VideoInfo video) {
    IntToDoubleFunction step = frame -> video.timestamp(frame) - video.timestamp(frame - 1);
    return IntStream.range(2, video.frameCount())
        .mapToDouble(frame -> Math.abs(step.applyAsDouble(frame) - step.applyAsDouble(frame - 1)))
        .filter(jitter -> jitter > SAME_INSTANT && jitter < COARSEST_ROUNDING)
        .min()
        .orElse(0);
  }
}
