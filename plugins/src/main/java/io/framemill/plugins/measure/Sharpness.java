package io.framemill.plugins.measure;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;

/** The {@code sharpness} measure. */
@AutoService(MeasureFactory.class)
public final class Sharpness extends BuiltIn implements MeasureFactory {

  public Sharpness() {
    super("sharpness", "The variance of the Laplacian, which is low for a blurred clip.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new GreyMeasure.Mean(Sharpness::of);
  }

  private static double of(GreyPreview frame) {
    int height = frame.size().height();
    int width = frame.size().width();
    long sum = 0;
    long squares = 0;
    for (int y = 0; y < height; y++) {
      int above = mirrored(y - 1, height);
      int below = mirrored(y + 1, height);
      for (int x = 0; x < width; x++) {
        int laplacian =
            frame.get(above, x)
                + frame.get(below, x)
                + frame.get(y, mirrored(x - 1, width))
                + frame.get(y, mirrored(x + 1, width))
                - 4 * frame.get(y, x);
        sum += laplacian;
        squares += (long) laplacian * laplacian;
      }
    }
    double area = frame.levels().length;
    return (squares - sum * (sum / area)) / area;
  }

  /** Past an edge, OpenCV takes the pixel that lies next to it on the inside. */
  private static int mirrored(int at, int length) {
    if (at < 0) {
      return Math.min(1, length - 1);
    }
    return at < length ? at : Math.max(0, length - 2);
  }
}
