package io.framemill.plugins.cogvideox;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.SwscaleKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.plugins.resize.SizedResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;

/** The {@code cogvideox} resize. */
@AutoService(ResizerFactory.class)
public final class CogVideoResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> HEIGHT = Geometry.HEIGHT.withDefault("480");
  private static final Parameter<Integer> WIDTH = Geometry.WIDTH.withDefault("720");

  public CogVideoResizer() {
    super("cogvideox", "The same as fixed with swscale-bilinear.", HEIGHT, WIDTH);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int height = arguments.get(HEIGHT);
    int width = arguments.get(WIDTH);
    return new SizedResizer(
        height,
        width,
        (video, clip) -> Resize.to(SwscaleKernel.BILINEAR, Limits.checkSize(height, width)));
  }
}
