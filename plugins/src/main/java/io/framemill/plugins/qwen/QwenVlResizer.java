package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.PillowKernel;
import io.framemill.plugins.kernel.ThroughSize;
import io.framemill.plugins.kernel.TorchKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Optional;

/** The {@code qwen-vl} resize. */
@AutoService(ResizerFactory.class)
public final class QwenVlResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> PATCH =
      Parameter.integer(
              "patch", 1, "14 for Qwen2.5-VL, 16 for Qwen3-VL. A token is 2 by 2 patches.")
          .withDefault("14");
  private static final Parameter<Integer> MAX_PIXELS =
      Parameter.integer("max_pixels", 1, "The largest area of a frame, if the budget allows more.")
          .optional();
  private static final Parameter<Double> TOTAL_PIXELS =
      Parameter.positive(
              "total_pixels",
              "The budget of pixels, counted once for each two frames; else 115,200 tokens.")
          .optional();

  private static final double MIN_IMAGE_TOKENS = 4;
  private static final double MAX_IMAGE_TOKENS = 16_384;

  public QwenVlResizer() {
    super(
        "qwen-vl",
        "Shares a budget of pixels among the pairs of frames.",
        PATCH,
        Qwen.MIN_PIXELS,
        MAX_PIXELS,
        TOTAL_PIXELS,
        Geometry.RESIZED_HEIGHT,
        Geometry.RESIZED_WIDTH);
  }

  @Override
  public Resizer create(Arguments arguments) {
    Optional<Size> asked = Geometry.resized(arguments);
    int factor = Qwen.tokenSide(arguments.get(PATCH));
    double token = (double) factor * factor;
    double least = Qwen.leastArea(arguments, token);
    double total = arguments.find(TOTAL_PIXELS).orElse(Qwen.MAX_CLIP_TOKENS * token);
    int cap = arguments.find(MAX_PIXELS).orElse(Integer.MAX_VALUE);
    return new Resizer() {
      @Override
      public Resize plan(VideoInfo video, Clip clip) throws VideoException {
        boolean images = video.kind() != VideoInfo.Kind.VIDEO;
        Size source = images ? asImage(video.size(), arguments) : video.size();
        double share = Math.min(Qwen.MAX_FRAME_TOKENS * token, total / clip.length() * 2);
        double most = Math.min(cap, Math.max(share, (double) Qwen.leastBudget(least)));
        Kernel kernel = TorchKernel.BICUBIC_ANTIALIAS;
        return Resize.to(
            images ? new ThroughSize(PillowKernel.BICUBIC, source, kernel) : kernel,
            asked.isPresent()
                ? Geometry.smart(
                    asked.get(), factor, MIN_IMAGE_TOKENS * token, MAX_IMAGE_TOKENS * token)
                : Geometry.smart(source, factor, least, most));
      }

      @Override
      public boolean laysOverWhite() {
        return true;
      }
    };
  }

  /** The loader first sizes each frame of a list as an image, with tokens of twice the side. */
  private static Size asImage(Size frame, Arguments arguments) throws VideoException {
    int factor = (int) Math.min(Integer.MAX_VALUE, 4L * arguments.get(PATCH));
    double least = MIN_IMAGE_TOKENS * factor * factor;
    double most = MAX_IMAGE_TOKENS * factor * factor;
    Optional<Size> asked = Geometry.resized(arguments);
    return asked.isPresent()
        ? Geometry.smart(asked.get(), factor, least, most)
        : Geometry.smart(
            frame,
            factor,
            arguments.find(Qwen.MIN_PIXELS).map(Double::valueOf).orElse(least),
            arguments.find(MAX_PIXELS).map(Double::valueOf).orElse(most));
  }
}
