package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.TorchvisionKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.function.DoubleUnaryOperator;

/** The {@code qwen3-vl} resize. */
@AutoService(ResizerFactory.class)
public final class Qwen3VlResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> MIN_PIXELS =
      Parameter.integer("min_pixels", 1, "The fewest pixels in the whole clip.")
          .withDefault("4096");
  private static final Parameter<Integer> MAX_PIXELS =
      Parameter.integer("max_pixels", 1, "The most pixels in the whole clip.")
          .withDefault("25165824");
  private static final Parameter<Boolean> CAP =
      Parameter.flag("cap", "Whether a frame is also held to 768 tokens.");

  /** The side of a token. */
  private static final int FACTOR = 32;

  public Qwen3VlResizer() {
    super("qwen3-vl", "Holds the whole clip to a budget of pixels.", MIN_PIXELS, MAX_PIXELS, CAP);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int least = arguments.get(MIN_PIXELS);
    int budget = arguments.get(MAX_PIXELS);
    boolean capped = arguments.get(CAP);
    return (video, clip) -> {
      // The processor sizes a clip before it pads it, and takes no single frame.
      int frames = Math.max(2, clip.unpaddedLength());
      long share = Math.min(Qwen.MAX_FRAME_TOKENS * FACTOR * FACTOR, budget / frames);
      long most = capped ? frames * Math.max(share, Qwen.leastBudget(least)) : budget;
      return Resize.to(
          TorchvisionKernel.BICUBIC, size(atLeastAToken(video.size()), frames, least, most));
    };
  }

  private static Size atLeastAToken(Size source) {
    double grow = Math.max(1, (double) FACTOR / Math.min(source.height(), source.width()));
    return new Size((int) (source.height() * grow), (int) (source.width() * grow));
  }

  private static Size size(Size source, int frames, int least, long most) throws VideoException {
    Geometry.checkSideRatio(source);
    double pixels = (double) frames * source.area();
    DoubleUnaryOperator tokens = side -> Math.rint(side / FACTOR);
    double rounded =
        Math.rint(frames / 2.0)
            * 2
            * tokens.applyAsDouble(source.height())
            * tokens.applyAsDouble(source.width())
            * FACTOR
            * FACTOR;
    if (rounded > most) {
      double shrink = Math.sqrt(pixels / most);
      tokens = side -> Math.max(1, Math.floor(side / shrink / FACTOR));
    } else if (rounded < least) {
      double grow = Math.sqrt(least / pixels);
      tokens = side -> Math.ceil(side * grow / FACTOR);
    }
    return Geometry.inSteps(source, FACTOR, tokens);
  }
}
