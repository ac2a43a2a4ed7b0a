package io.framemill.plugins.kernel;

import io.framemill.spi.Resize;

/**
 * The arithmetic of OpenCV's {@code INTER_LINEAR}, whose own code cannot leave a crop's
 * surroundings out.
 */
record OpenCvBilinearRule() implements FixedPointRule {
  /**
   * Up to this area, converting only the source's rows that are read makes up for slower pixels.
   */
  private static final int SMALL = 256 * 256;

  /** OpenCV makes a pixel in about two thirds of the time. */
  static boolean outrunsOpenCv(Resize resize) {
    long whole = resize.scaled().area();
    return whole <= SMALL || 3 * Rectangle.shownBy(resize).area() <= 2 * whole;
  }

  @Override
  public FixedTaps[] taps(int source, int target) {
    return OpenCvTaps.bilinear(source, target);
  }

  /** OpenCV multiplies in 16 bits, so it cuts each factor and each product short. */
  @Override
  public void scaleDown(int[][] rows, int[] weights, int firstValue, int[] levels) {
    int[] upper = rows[0];
    int[] lower = rows[1];
    int ofUpper = weights[0];
    int ofLower = weights[1];
    for (int x = 0; x < levels.length; x++) {
      levels[x] =
          ((((upper[x] >> 4) * ofUpper) >> 16) + (((lower[x] >> 4) * ofLower) >> 16) + 2) >> 2;
    }
  }
}
