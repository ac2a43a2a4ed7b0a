package io.framemill.plugins.ffmpeg;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Rising times for a video's frames.
 *
 * @param seconds each frame's start, from the first frame's
 * @param duration from the first frame's start to the last frame's end
 * @param madeUp whether the file's own times were absent, doubled or out of order
 * @param shifts from each of some frames on, the seconds that were added to the file's times
 */
record Timeline(
    double[] seconds, double duration, boolean madeUp, NavigableMap<Integer, Double> shifts) {
  /** A time that the file does not give; the same as FFmpeg's {@code AV_NOPTS_VALUE}. */
  static final long ABSENT = Long.MIN_VALUE;

  private static final double DEFAULT_RATE = 25;
  // In a stream of otherwise steady rate, so long without frames is a lost segment.
  private static final double LEAST_GAP_SECONDS = 0.5;
  private static final int LEAST_GAP_FRAMES = 4;
  private static final double MOST_GAPS_A_FRAME = 0.1;

  /**
   * Keeps the file's times where they rise, and fills in the others.
   *
   * @param ticks each frame's time in the file, in output order
   * @param lastTicks how long the last frame is shown, or 0
   * @param tick seconds in a tick
   * @param rate the declared frame rate, or 0
   */
  static Timeline of(long[] ticks, long lastTicks, double tick, double rate) {
    double step = usualStep(ticks, tick, rate);
    boolean madeUp = !rises(ticks);
    double[] seconds = new double[ticks.length];
    NavigableMap<Integer, Double> shifts = new TreeMap<>();
    if (ticks[0] != ABSENT) {
      shifts.put(0, -ticks[0] * tick);
    }
    if (madeUp) {
      repair(ticks, tick, step, seconds, shifts);
    } else {
      Arrays.setAll(seconds, frame -> (ticks[frame] - ticks[0]) * tick);
    }
    double last = lastTicks > 0 && !madeUp ? lastTicks * tick : step;
    return new Timeline(seconds, seconds[seconds.length - 1] + last, madeUp, shifts);
  }

  /** Returns these times, as those of a file whose one clock shows some time at the first frame. */
  Timeline startingAt(double fileSeconds) {
    return new Timeline(seconds, duration, madeUp, new TreeMap<>(Map.of(0, -fileSeconds)));
  }

  /** Returns the frames that come far too late for a stream whose rate is otherwise steady. */
  int[] gaps() {
    double[] steps =
        IntStream.range(1, seconds.length)
            .mapToDouble(frame -> seconds[frame] - seconds[frame - 1])
            .toArray();
    double usual = Arrays.stream(steps).sorted().skip(steps.length / 2).findFirst().orElse(0);
    double least = Math.max(LEAST_GAP_SECONDS, LEAST_GAP_FRAMES * usual);
    int[] late =
        IntStream.range(1, seconds.length).filter(frame -> steps[frame - 1] >= least).toArray();
    return late.length <= MOST_GAPS_A_FRAME * seconds.length ? late : new int[0];
  }

  static boolean rises(long[] ticks) {
    return ticks[0] != ABSENT
        && IntStream.range(1, ticks.length).allMatch(i -> ticks[i] > ticks[i - 1]);
  }

  private static double usualStep(long[] ticks, double tick, double rate) {
    long[] steps =
        IntStream.range(1, ticks.length)
            .filter(i -> ticks[i - 1] != ABSENT && ticks[i] > ticks[i - 1])
            .mapToLong(i -> ticks[i] - ticks[i - 1])
            .sorted()
            .toArray();
    if (steps.length > 0 && (2 * steps.length >= ticks.length - 1 || rate <= 0)) {
      return steps[steps.length / 2] * tick;
    }
    return 1 / (rate > 0 ? rate : DEFAULT_RATE);
  }

  private static void repair(
      long[] ticks, double tick, double step, double[] seconds, Map<Integer, Double> shifts) {
    // What to add to the file's time; it changes where the clock restarts.
    double offset = shifts.getOrDefault(0, Double.NaN);
    for (int frame = 1; frame < ticks.length; frame++) {
      double previous = seconds[frame - 1];
      double own = time(ticks, frame, tick) + offset;
      double following = time(ticks, frame + 1, tick) + offset;
      if (own > previous + step / 100) {
        seconds[frame] = own;
      } else if (following > previous + step / 100) {
        seconds[frame] = Math.min(previous + step, (previous + following) / 2);
      } else {
        seconds[frame] = previous + step;
        if (ticks[frame] != ABSENT) {
          offset = seconds[frame] - ticks[frame] * tick;
          shifts.put(frame, offset);
        }
      }
    }
  }

  private static double time(long[] ticks, int frame, double tick) {
    return frame < ticks.length && ticks[frame] != ABSENT ? ticks[frame] * tick : Double.NaN;
  }
}
