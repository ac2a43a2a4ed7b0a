package io.framemill.plugins.kernel;

import java.util.Arrays;
import java.util.Set;

/** The taps of the bundled OpenCV, bit for bit: every float here stands where it has one. */
final class OpenCvTaps {
  /** On processors other than x86-64, OpenCV has other code, which rounds in other ways. */
  static final boolean HOLD_HERE =
      Set.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

  /** The sum of a pixel's weights, but for rounding. */
  static final int ONE = 1 << 11;

  private static final float SHARPNESS = -0.75f;

  private OpenCvTaps() {}

  /** Gives the taps of a target pixel whose centre lies some fraction past a source pixel's. */
  @FunctionalInterface
  private interface Weights {
    FixedTaps around(int pixel, float fraction);
  }

  static FixedTaps[] bilinear(int source, int target) {
    return along(
        source,
        target,
        (pixel, fraction) -> new FixedTaps(pixel, fixed(1 - fraction), fixed(fraction)));
  }

  static FixedTaps[] bicubic(int source, int target) {
    return along(
        source,
        target,
        (pixel, fraction) -> {
          float first = outer(fraction + 1);
          float second = inner(fraction);
          float third = inner(1 - fraction);
          float fourth = 1 - first - second - third;
          return new FixedTaps(pixel - 1, fixed(first), fixed(second), fixed(third), fixed(fourth));
        });
  }

  private static FixedTaps[] along(int source, int target, Weights weights) {
    double scale = 1 / ((double) target / source);
    FixedTaps[] taps = new FixedTaps[target];
    Arrays.setAll(
        taps,
        at -> {
          float centre = (float) ((at + 0.5) * scale - 0.5);
          int pixel = (int) Math.floor(centre);
          return weights.around(pixel, centre - (float) pixel);
        });
    return taps;
  }

  private static float inner(float distance) {
    return ((SHARPNESS + 2) * distance - (SHARPNESS + 3)) * distance * distance + 1;
  }

  private static float outer(float distance) {
    return ((SHARPNESS * distance - 5 * SHARPNESS) * distance + 8 * SHARPNESS) * distance
        - 4 * SHARPNESS;
  }

  private static int fixed(float weight) {
    return (int) Math.rint(weight * ONE);
  }
}
