package io.framemill.plugins.kernel;

import static org.bytedeco.ffmpeg.global.swscale.SWS_CS_ITU601;
import static org.bytedeco.ffmpeg.global.swscale.sws_getCoefficients;

import io.framemill.spi.Size;
import java.util.Optional;
import org.bytedeco.javacpp.IntPointer;

/**
 * Brings limited-range {@code yuv420p} from another matrix to BT.601's, which swscale would do by
 * way of RGB. Grey is the same in all matrices, so each change follows from the chroma alone.
 */
record MatrixChange(Weights luma, Weights blue, Weights red) {
  private static final int BITS = 16;
  private static final int ONE = 1 << BITS;
  private static final int GREY = 128;

  // The shares of red and of blue in BT.601's luma.
  private static final double OF_RED = 0.299;
  private static final double OF_BLUE = 0.114;

  /** A level of luma spans this many levels of RGB. */
  private static final double LUMA_STEP = 255.0 / 219;

  /** What a level of each chroma adds to some value, in fixed point. */
  record Weights(int blue, int red) {
    static Weights of(double blue, double red) {
      return new Weights((int) Math.round(blue * ONE), (int) Math.round(red * ONE));
    }

    int times(int u, int v) {
      return (blue * u + red * v + ONE / 2) >> BITS;
    }
  }

  /** The levels of RGB that a level of chroma adds to red or blue, or takes from green. */
  private record Matrix(double redOfV, double blueOfU, double greenOfU, double greenOfV) {
    static Matrix numbered(int number) {
      IntPointer fixed = sws_getCoefficients(number);
      return new Matrix(
          (double) fixed.get(0) / ONE,
          (double) fixed.get(1) / ONE,
          (double) fixed.get(2) / ONE,
          (double) fixed.get(3) / ONE);
    }
  }

  /** Takes a matrix's number in H.273. There is no change from one that swscale reads as BT.601. */
  static Optional<MatrixChange> from(int number) {
    Matrix old = Matrix.numbered(number);
    Matrix bt601 = Matrix.numbered(SWS_CS_ITU601);
    if (old.equals(bt601)) {
      return Optional.empty();
    }
    double ofGreen = 1 - OF_RED - OF_BLUE;
    double lumaOfU = OF_BLUE * old.blueOfU - ofGreen * old.greenOfU;
    double lumaOfV = OF_RED * old.redOfV - ofGreen * old.greenOfV;
    return Optional.of(
        new MatrixChange(
            Weights.of(lumaOfU / LUMA_STEP, lumaOfV / LUMA_STEP),
            Weights.of((old.blueOfU - lumaOfU) / bt601.blueOfU, -lumaOfV / bt601.blueOfU),
            Weights.of(-lumaOfU / bt601.redOfV, (old.redOfV - lumaOfV) / bt601.redOfV)));
  }

  /** Changes a picture of even sides in place. */
  void apply(byte[] planes, Size size) {
    int width = size.width();
    int area = (int) size.area();
    for (int y = 0; y < size.height(); y += 2) {
      int blues = area + y / 2 * width / 2;
      applyToTwoRows(planes, width, y * width, blues, blues + area / 4);
    }
  }

  private void applyToTwoRows(byte[] planes, int width, int lumas, int blues, int reds) {
    for (int x = 0; x < width / 2; x++) {
      int u = (planes[blues + x] & 0xff) - GREY;
      int v = (planes[reds + x] & 0xff) - GREY;
      planes[blues + x] = level(GREY + blue.times(u, v));
      planes[reds + x] = level(GREY + red.times(u, v));
      int more = luma.times(u, v);
      int at = lumas + 2 * x;
      planes[at] = level((planes[at] & 0xff) + more);
      planes[at + 1] = level((planes[at + 1] & 0xff) + more);
      planes[at + width] = level((planes[at + width] & 0xff) + more);
      planes[at + width + 1] = level((planes[at + width + 1] & 0xff) + more);
    }
  }

  private static byte level(int value) {
    return (byte) (value >>> 8 == 0 ? value : ~value >> 31);
  }
}
