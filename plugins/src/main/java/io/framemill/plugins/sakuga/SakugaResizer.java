package io.framemill.plugins.sakuga;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.PillowKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.plugins.resize.SizedResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;

/** The {@code sakuga} resize. */
@AutoService(ResizerFactory.class)
public final class SakugaResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> HEIGHT = Geometry.HEIGHT.withDefault("320");
  private static final Parameter<Integer> WIDTH = Geometry.WIDTH.withDefault("512");

  public SakugaResizer() {
    super("sakuga", "The same as cover with pillow-bilinear.", HEIGHT, WIDTH);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int height = arguments.get(HEIGHT);
    int width = arguments.get(WIDTH);
    return new SizedResizer(
        height,
        width,
        (video, clip) ->
            Geometry.cover(PillowKernel.BILINEAR, video.size(), Limits.checkSize(height, width)));
  }
}
