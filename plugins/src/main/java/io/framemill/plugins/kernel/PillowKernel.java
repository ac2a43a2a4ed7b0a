package io.framemill.plugins.kernel;

import io.framemill.spi.Kernel;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;

/** Pillow's {@code Image.resize}. */
public enum PillowKernel implements Kernel {
  NEAREST,
  BILINEAR,
  BICUBIC,
  BOX,
  LANCZOS;

  @Override
  public Scaler open(Size target) {
    return open(Resize.to(this, target));
  }

  @Override
  public Scaler open(Resize resize) {
    return new FixedPointScaler(new PillowRule(this::taps, Integer.MAX_VALUE), resize);
  }

  private Filter.Taps[] taps(int source, int target) {
    return switch (this) {
      case NEAREST -> nearest(source, target);
      case BILINEAR -> Filter.TRIANGLE.taps(source, target);
      case BICUBIC -> Filter.CUBIC.taps(source, target);
      case BOX -> Filter.BOX.taps(source, target);
      case LANCZOS -> Filter.LANCZOS.taps(source, target);
    };
  }

  private static Filter.Taps[] nearest(int source, int target) {
    double step = (double) source / target;
    // Pillow adds the step up, and the rounding of that sum decides ties.
    double position = step / 2;
    Filter.Taps[] taps = new Filter.Taps[target];
    for (int at = 0; at < target; at++, position += step) {
      taps[at] = new Filter.Taps(Math.min(source - 1, (int) position), new double[] {1});
    }
    return taps;
  }

  @Override
  public String toString() {
    return Kernels.name("pillow", this);
  }
}
