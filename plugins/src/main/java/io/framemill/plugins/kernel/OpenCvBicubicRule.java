package io.framemill.plugins.kernel;

import static io.framemill.plugins.kernel.OpenCvTaps.ONE;

import java.util.Arrays;

/**
 * The arithmetic of OpenCV's {@code INTER_CUBIC}, whose own pass across has no vector code.
 *
 * <p>OpenCV scales down in floats, except for the last few bytes of a row. Integers give the same
 * level unless a sum is close to a half, so only those sums are done again in floats.
 */
final class OpenCvBicubicRule implements FixedPointRule {
  /** OpenCV's floats make this many bytes at a time. */
  private static final int BYTES_A_VECTOR = 8;

  /** Seven roundings of floats below 512 move a sum by less than this. */
  private static final int DOUBT = 512;

  private static final int FRACTION = (1 << FRACTION_BITS) - 1;

  /** How many of the bytes of a target row OpenCV makes in floats. */
  private final int inFloats;

  /** For each sum of the row in hand, 0 unless floats may round it the other way. */
  private final int[] doubts;

  private final int[] zeros;

  /** Takes the target's width. */
  OpenCvBicubicRule(int width) {
    inFloats = 3 * width / BYTES_A_VECTOR * BYTES_A_VECTOR;
    doubts = new int[width];
    zeros = new int[width];
  }

  @Override
  public FixedTaps[] taps(int source, int target) {
    return OpenCvTaps.bicubic(source, target);
  }

  @Override
  public void scaleDown(int[][] rows, int[] weights, int firstValue, int[] levels) {
    sum(rows, weights, levels);
    markDoubts(levels, doubts);
    for (int x = nextDoubt(0, levels.length); x >= 0; x = nextDoubt(x + 1, levels.length)) {
      if (firstValue + 3 * x < inFloats) {
        levels[x] = levelInFloats(rows, weights, x) << FRACTION_BITS;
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

  private static void markDoubts(int[] sums, int[] doubts) {
    for (int x = 0; x < sums.length; x++) {
      doubts[x] = (((sums[x] + DOUBT) & FRACTION) - 2 * DOUBT) >> 31;
    }
  }

  /** Returns -1 if there is none. The library's search is vector code, as no loop of ours is. */
  private int nextDoubt(int from, int to) {
    int ahead = Arrays.mismatch(doubts, from, to, zeros, from, to);
    return ahead < 0 ? -1 : from + ahead;
  }

  private static int levelInFloats(int[][] rows, int[] weights, int x) {
    float sum = 0;
    for (int tap = rows.length - 1; tap >= 0; tap--) {
      sum += (float) rows[tap][x] * ((float) weights[tap] / (ONE * ONE));
    }
    return (int) Math.rint(sum);
  }
}
