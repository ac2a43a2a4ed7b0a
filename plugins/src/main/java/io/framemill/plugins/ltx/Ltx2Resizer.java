package io.framemill.plugins.ltx;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.TorchKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.plugins.resize.SizedResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.List;

/** The {@code ltx2} resize. */
@AutoService(ResizerFactory.class)
public final class Ltx2Resizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> HEIGHT = Geometry.HEIGHT.withDefault("544");
  private static final Parameter<Integer> WIDTH = Geometry.WIDTH.withDefault("960");

  /** The side of a latent pixel. */
  private static final int FACTOR = 32;

  public Ltx2Resizer() {
    super(
        "ltx2",
        "Like cover, to sides that are multiples of 32, but it rounds down.",
        HEIGHT,
        WIDTH);
  }

  @Override
  public Resizer create(Arguments arguments) {
    Size output = new Size(side(arguments, HEIGHT), side(arguments, WIDTH));
    return new SizedResizer(List.of(output), (video, clip) -> cover(video.size(), output));
  }

  private static int side(Arguments arguments, Parameter<Integer> side) {
    int pixels = arguments.get(side);
    if (pixels % FACTOR != 0) {
      throw new IllegalArgumentException(
          "%s must be a multiple of 32, such as %s, not %s"
              .formatted(side.name(), Math.max(1, pixels / FACTOR) * FACTOR, pixels));
    }
    return pixels;
  }

  private static Resize cover(Size source, Size output) throws VideoException {
    long across = (long) source.width() * output.height();
    long down = (long) source.height() * output.width();
    Size scaled =
        across > down
            ? Limits.checkSize(output.height(), across / source.height())
            : Limits.checkSize(down / source.width(), output.width());
    Resize.Corner middle =
        new Resize.Corner(
            (scaled.height() - output.height()) / 2, (scaled.width() - output.width()) / 2);
    return new Resize(TorchKernel.BICUBIC_ANTIALIAS, scaled, output, List.of(middle));
  }
}
