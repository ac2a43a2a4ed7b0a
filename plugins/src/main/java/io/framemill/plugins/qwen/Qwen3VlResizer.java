package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.huggingface.Processor;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import java.util.Map;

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

  public Qwen3VlResizer() {
    super("qwen3-vl", "Holds the whole clip to a budget of pixels.", MIN_PIXELS, MAX_PIXELS, CAP);
  }

  @Override
  public Resizer create(Arguments arguments) {
    return Processor.QWEN3_VL.resizer(
        Map.of(
            "min_pixels", arguments.get(MIN_PIXELS).toString(),
            "max_pixels", arguments.get(MAX_PIXELS).toString(),
            "cap_pixels_per_frame", arguments.get(CAP).toString()));
  }
}
