package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.huggingface.Processor;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import java.util.Map;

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
    double token = Math.pow(Qwen.tokenSide(arguments.get(PATCH)), 2);
    int most = arguments.find(MAX_PIXELS).orElse((int) (Qwen.MAX_FRAME_TOKENS * token));
    return Processor.QWEN2_VL.resizer(
        Map.of(
            "patch_size", arguments.get(PATCH).toString(),
            "min_pixels", String.valueOf((int) Qwen.leastArea(arguments, token)),
            "max_pixels", String.valueOf(most),
            "cap_pixels_per_frame", arguments.get(CAP).toString()));
  }
}
