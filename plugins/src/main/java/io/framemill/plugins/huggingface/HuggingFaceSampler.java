package io.framemill.plugins.huggingface;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;

/** The {@code huggingface} sampler. */
@AutoService(SamplerFactory.class)
public final class HuggingFaceSampler extends HuggingFacePlugin implements SamplerFactory {
  public HuggingFaceSampler() {
    super(
        "The frames that a checkpoint's video processor takes; every image of a list.",
        Settings.OF_FRAMES);
  }

  @Override
  public Sampler create(Arguments arguments) {
    return processor(arguments).sampler(settings(arguments));
  }
}
