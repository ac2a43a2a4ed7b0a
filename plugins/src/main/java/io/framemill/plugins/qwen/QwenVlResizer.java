package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.TorchKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import java.util.Optional;

/** The {@code qwen-vl} resize. */
@AutoService(ResizerFactory.class)
public final class QwenVlResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> PATCH =
      Parameter.integer(
              "patch", 1, "14 for Qwen2.5-VL, 16 for Qwen3-VL. A token is 2 by 2 patches.")
          .withDefault("14");
  private static final Parameter<Integer> MIN_PIXELS =
      Parameter.integer("min_pixels", 1, "The least area of a frame; else that of 128 tokens.")
          .optional();
  private static final Parameter<Integer> MAX_PIXELS =
      Parameter.integer("max_pixels", 1, "The largest area of a frame, if the budget allows more.")
          .optional();
  private static final Parameter<Double> TOTAL_PIXELS =
      Parameter.positive(
              "total_pixels",
              "The budget of pixels, counted once for each two frames; else 115,200 tokens.")
          .optional();

  public QwenVlResizer() {
    super(
        "qwen-vl",
        "Shares a budget of pixels among the pairs of frames.",
        PATCH,
        MIN_PIXELS,
        MAX_PIXELS,
        TOTAL_PIXELS,
        Geometry.RESIZED_HEIGHT,
        Geometry.RESIZED_WIDTH);
  }

  @Override
  public Resizer create(Arguments arguments) {
    Optional<Size> asked = Geometry.resized(arguments);
    int factor = (int) Math.min(Integer.MAX_VALUE, 2L * arguments.get(PATCH));
    double token = (double) factor * factor;
    double least = arguments.find(MIN_PIXELS).map(Double::valueOf).orElse(128 * token);
    double total = arguments.find(TOTAL_PIXELS).orElse(128_000 * token * 0.9);
    int cap = arguments.find(MAX_PIXELS).orElse(Integer.MAX_VALUE);
    return (video, clip) -> {
      double share = Math.min(Qwen.MAX_FRAME_TOKENS * token, total / clip.length() * 2);
      double most = Math.min(cap, Math.max(share, (double) Qwen.leastBudget(least)));
      return Resize.to(
          TorchKernel.BICUBIC_ANTIALIAS,
          asked.isPresent()
              ? Geometry.smart(asked.get(), factor, 4 * token, 16_384 * token)
              : Geometry.smart(video.size(), factor, least, most));
    };
  }
}
