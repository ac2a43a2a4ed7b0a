package io.framemill.plugins.kernel;

import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;

/** Scales with one kernel to one size, and from there with another. */
public record ThroughSize(Kernel before, Size between, Kernel then) implements Kernel {
  @Override
  public Scaler open(Size target) {
    Scaler first = before.open(between);
    Scaler second = then.open(target);
    return new Scaler() {
      @Override
      public Pixels scale(Frame frame) throws VideoException {
        return second.scale(Frame.of((RgbImage) first.scale(frame)));
      }

      @Override
      public void close() {
        first.close();
        second.close();
      }
    };
  }
}
