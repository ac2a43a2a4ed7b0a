package io.framemill.plugins.kernel;

import java.util.Arrays;

/** Each target pixel is the mean of the area of the source that it covers, rounded once. */
record AreaRule() implements FixedPointRule {
  /** The sum of a pixel's weights along one axis. */
  private static final int ONE = 1 << (FRACTION_BITS / 2);

  @Override
  public FixedTaps[] taps(int source, int target) {
    FixedTaps[] taps = new FixedTaps[target];
    Arrays.setAll(taps, at -> covering((long) at * source, source, target));
    return taps;
  }

  /** On an axis of {@code source * target} steps, a source pixel is {@code target} long. */
  private static FixedTaps covering(long start, int source, int target) {
    int first = (int) (start / target);
    int[] weights = new int[(int) ((start + source - 1) / target) - first + 1];
    // Rounding the running sum, and not each weight, keeps the whole at ONE.
    int before = 0;
    for (int tap = 0; tap < weights.length; tap++) {
      long covered = Math.min(source, (first + tap + 1L) * target - start);
      weights[tap] = (int) Math.round((double) covered * ONE / source) - before;
      before += weights[tap];
    }
    return new FixedTaps(first, weights);
  }
}
