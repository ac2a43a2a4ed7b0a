package io.framemill.plugins.kernel;

import java.util.Arrays;

/**
 * One library's weights and rounding, for a {@link FixedPointScaler}.
 *
 * <p>A loop over pixels should walk arrays of ints by one index, have no branch, and be short.
 * Those are the loops that Java 17 turns into vector code.
 */
interface FixedPointRule {
  /** The bits below the point in a sum that is ready for {@link #toLevels}. */
  int FRACTION_BITS = 22;

  /** What is added to such a sum to round it. */
  int HALF = 1 << (FRACTION_BITS - 1);

  /** Returns the taps of each pixel of the target, along one axis. */
  FixedTaps[] taps(int source, int target);

  /** Rounds, in place, one channel of a row that was scaled across. */
  default void roundAcross(int[] sums) {}

  /**
   * Makes one channel of a target row: by default, the weighted sum rounded to the nearest.
   *
   * @param rows the source rows that it reads, scaled across
   * @param weights one for each of them
   * @param firstValue the place of {@code levels[0]} among the bytes of a whole row of RGB
   * @param levels takes the result, from 0 to 255
   */
  default void scaleDown(int[][] rows, int[] weights, int firstValue, int[] levels) {
    Arrays.fill(levels, HALF);
    for (int tap = 0; tap < rows.length; tap++) {
      addWeighted(rows[tap], weights[tap], levels);
    }
    toLevels(levels);
  }

  private static void addWeighted(int[] row, int weight, int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += row[i] * weight;
    }
  }

  /** Cuts the fraction off each sum, and holds it to 0 to 255. */
  static void toLevels(int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      int level = sums[i] >> FRACTION_BITS;
      sums[i] = ((level & ~(level >> 31)) | ((255 - level) >> 31)) & 0xff;
    }
  }
}
