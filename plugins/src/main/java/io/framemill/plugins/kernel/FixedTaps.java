package io.framemill.plugins.kernel;

import java.util.Arrays;

/**
 * The source pixels that make one target pixel, with weights in fixed point.
 *
 * @param first the first of them; one that lies outside the picture stands for the one at its edge
 * @param weights for it and its successors
 */
record FixedTaps(int first, int... weights) {
  /** Returns the place of one tap along an axis of some length. */
  int at(int tap, int length) {
    return Math.max(0, Math.min(length - 1, first + tap));
  }

  /** Returns the place of the last tap. */
  int last(int length) {
    return at(weights.length - 1, length);
  }

  /** Returns taps that give the same sum, and all lie inside an axis. */
  FixedTaps inside(int length) {
    int from = at(0, length);
    int[] merged = new int[last(length) - from + 1];
    for (int tap = 0; tap < weights.length; tap++) {
      merged[at(tap, length) - from] += weights[tap];
    }
    return new FixedTaps(from, merged);
  }

  /** Returns the most taps that any pixel has. */
  static int widest(FixedTaps[] pixels) {
    return Arrays.stream(pixels).mapToInt(taps -> taps.weights.length).max().orElseThrow();
  }
}
