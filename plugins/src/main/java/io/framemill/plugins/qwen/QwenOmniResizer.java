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

/** The {@code qwen-omni} resize. */
@AutoService(ResizerFactory.class)
public final class QwenOmniResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> PATCH =
      Parameter.integer(
              "patch", 1, "14 for Qwen2.5-Omni, 16 for Qwen3-Omni. A token is 2 by 2 patches.")
          .withDefault("14");
  private static final Parameter<Integer> MAX_PIXELS =
      Parameter.integer("max_pixels", 1, "The largest area of a frame; else that of 768 tokens.")
          .optional();
  private static final Parameter<Boolean> CAP =
      Parameter.flag("cap", "Whether the whole clip is also held to 115,200 tokens.");

  public QwenOmniResizer() {
    super(
        "qwen-omni",
        "Holds each frame to between 128 and 768 tokens.",
        PATCH,
        Qwen.MIN_PIXELS,
        MAX_PIXELS,
        CAP);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int factor = Qwen.tokenSide(arguments.get(PATCH));
    double token = (double) factor * factor;
    double least = Qwen.leastArea(arguments, token);
    double most =
        arguments.find(MAX_PIXELS).map(Double::valueOf).orElse(Qwen.MAX_FRAME_TOKENS * token);
    boolean capped = arguments.get(CAP);
    return (video, clip) -> {
      double share = Math.floor(Qwen.MAX_CLIP_TOKENS * token * 2 / clip.length());
      double limit =
          capped ? Math.max(Math.min(most, share), (double) Qwen.leastBudget(least)) : most;
      return Resize.to(
          TorchvisionKernel.BICUBIC, Geometry.smart(video.size(), factor, least, limit));
    };
  }
}
