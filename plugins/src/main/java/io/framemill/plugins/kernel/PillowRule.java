package io.framemill.plugins.kernel;

import java.util.Arrays;
import java.util.function.BiFunction;

/**
 * Pillow's arithmetic, which rounds to 8 bits after each pass.
 *
 * @param filter gives the taps along an axis of a source and a target length
 */
record PillowRule(BiFunction<Integer, Integer, Filter.Taps[]> filter) implements FixedPointRule {
  @Override
  public FixedTaps[] taps(int source, int target) {
    return Arrays.stream(filter.apply(source, target))
        .map(
            taps ->
                new FixedTaps(
                    taps.first(),
                    Arrays.stream(taps.weights()).mapToInt(PillowRule::fixed).toArray()))
        .toArray(FixedTaps[]::new);
  }

  private static int fixed(double weight) {
    return (int) (weight * (1 << FRACTION_BITS) + (weight < 0 ? -0.5 : 0.5));
  }

  @Override
  public void roundAcross(int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += HALF;
    }
    FixedPointRule.toLevels(sums);
  }

  @Override
  public void scaleDown(int[][] rows, int[] weights, int firstValue, int[] levels) {
    Arrays.fill(levels, HALF);
    for (int tap = 0; tap < rows.length; tap++) {
      addWeighted(rows[tap], weights[tap], levels);
    }
    FixedPointRule.toLevels(levels);
  }

  private static void addWeighted(int[] row, int weight, int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += row[i] * weight;
    }
  }
}
