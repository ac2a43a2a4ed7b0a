package io.framemill.plugins.kernel;

import io.framemill.spi.Kernel;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;

/**
 * The resize of torchvision's second API on bytes, which the processors of {@code transformers}
 * call. It is Pillow's, but for weights of 16 bits.
 */
public enum TorchvisionKernel implements Kernel {
  BILINEAR(Filter.TRIANGLE),
  BICUBIC(Filter.CUBIC),
  LANCZOS(Filter.LANCZOS);

  private final Filter filter;

  TorchvisionKernel(Filter filter) {
    this.filter = filter;
  }

  @Override
  public Scaler open(Size target) {
    return open(Resize.to(this, target));
  }

  @Override
  public Scaler open(Resize resize) {
    return new FixedPointScaler(new PillowRule(filter::taps, Short.MAX_VALUE), resize);
  }

  @Override
  public String toString() {
    return Kernels.name("torchvision", this);
  }
}
