package io.framemill.plugins.kernel;

import java.util.Arrays;
import java.util.function.BiFunction;

/**
 * Pillow's arithmetic, which rounds to 8 bits after each pass.
 *
 * @param filter gives the taps along an axis of a source and a target length
 * @param maxWeight the weights of an axis get as many bits below the point as keep them within this
 */
record PillowRule(BiFunction<Integer, Integer, Filter.Taps[]> filter, int maxWeight)
    implements FixedPointRule {
  @Override
  public FixedTaps[] taps(int source, int target) {
    Filter.Taps[] pixels = filter.apply(source, target);
    int bits = fractionBits(pixels);
    return Arrays.stream(pixels)
        .map(
            taps ->
                new FixedTaps(
                    taps.first(),
                    Arrays.stream(taps.weights())
                        .mapToInt(weight -> fixed(weight, bits) << (FRACTION_BITS - bits))
                        .toArray()))
        .toArray(FixedTaps[]::new);
  }

  private int fractionBits(Filter.Taps[] pixels) {
    double largest =
        Arrays.stream(pixels)
            .flatMapToDouble(taps -> Arrays.stream(taps.weights()))
            .max()
            .orElseThrow();
    int bits = FRACTION_BITS;
    while (fixed(largest, bits) > maxWeight) {
      bits--;
    }
    return bits;
  }

  private static int fixed(double weight, int bits) {
    return (int) (weight * (1 << bits) + (weight < 0 ? -0.5 : 0.5));
  }

  @Override
  public void roundAcross(int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += HALF;
    }
    FixedPointRule.toLevels(sums);
  }
}
