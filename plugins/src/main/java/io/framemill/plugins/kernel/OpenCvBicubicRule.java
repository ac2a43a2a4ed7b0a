package io.framemill.plugins.kernel;

import static io.framemill.plugins.kernel.OpenCvTaps.ONE;

/**
 * The arithmetic of OpenCV's {@code INTER_CUBIC}, whose own pass across has no vector code.
 *
 * <p>OpenCV scales down in floats, except for the last few bytes of a row. Integers give the same
 * level unless a sum is close to a half, so only those sums are done again in floats.
 *
 * @param width the target's
 */
record OpenCvBicubicRule(int width) implements FixedPointRule {
  /** OpenCV's floats make this many bytes at a time. */
  private static final int BYTES_A_VECTOR = 8;

  /** Seven roundings of floats below 512 move a sum by less than this. */
  private static final int DOUBT = 512;

  private static final int FRACTION = (1 << FRACTION_BITS) - 1;

  @Override
  public FixedTaps[] taps(int source, int target) {
    return OpenCvTaps.bicubic(source, target);
  }

  @Override
  public void scaleDown(int[][] rows, int[] weights, int firstValue, int[] levels) {
    sum(rows, weights, levels);
    if (anyInDoubt(levels)) {
      int inFloats = 3 * width / BYTES_A_VECTOR * BYTES_A_VECTOR;
      for (int x = 0; x < levels.length; x++) {
        if (margin(levels[x]) < 0 && firstValue + 3 * x < inFloats) {
          levels[x] = levelInFloats(rows, weights, x) << FRACTION_BITS;
        }
      }
    }
    FixedPointRule.toLevels(levels);
  }

  private static void sum(int[][] rows, int[] weights, int[] sums) {
    int[] first = rows[0];
    int[] second = rows[1];
    int[] third = rows[2];
    int[] fourth = rows[3];
    int ofFirst = weights[0];
    int ofSecond = weights[1];
    int ofThird = weights[2];
    int ofFourth = weights[3];
    for (int x = 0; x < sums.length; x++) {
      sums[x] =
          first[x] * ofFirst
              + second[x] * ofSecond
              + third[x] * ofThird
              + fourth[x] * ofFourth
              + HALF;
    }
  }

  /** Returns less than 0 for a sum that floats may round the other way. */
  private static int margin(int sum) {
    return ((sum + DOUBT) & FRACTION) - 2 * DOUBT;
  }

  private static boolean anyInDoubt(int[] sums) {
    int signs = 0;
    for (int sum : sums) {
      signs |= margin(sum);
    }
    return signs < 0;
  }

  private static int levelInFloats(int[][] rows, int[] weights, int x) {
    float sum = 0;
    for (int tap = rows.length - 1; tap >= 0; tap--) {
      sum += (float) rows[tap][x] * ((float) weights[tap] / (ONE * ONE));
    }
    return (int) Math.rint(sum);
  }
}
