package io.framemill.plugins.huggingface;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;

/** The {@code huggingface} resize. */
@AutoService(ResizerFactory.class)
public final class HuggingFaceResizer extends HuggingFacePlugin implements ResizerFactory {
  public HuggingFaceResizer() {
    super("Scales and crops as a checkpoint's video processor does.", Settings.OF_SIZE);
  }

  @Override
  public Resizer create(Arguments arguments) {
    return processor(arguments).resizer(settings(arguments));
  }
}
