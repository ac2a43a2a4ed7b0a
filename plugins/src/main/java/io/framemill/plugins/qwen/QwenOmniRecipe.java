package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.Arguments;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.SoundFormat;

/** The {@code qwen-omni} recipe. */
@AutoService(RecipeFactory.class)
public final class QwenOmniRecipe extends PairedRecipe {

  /** What the models' Whisper feature extractor takes. */
  private static final SoundFormat SOUND = new SoundFormat(16_000, 1);

  public QwenOmniRecipe() {
    super(
        "qwen-omni",
        "Qwen2.5-Omni and Qwen3-Omni as their processor in transformers loads them, with sound.",
        new QwenOmniSampler(),
        new QwenOmniResizer());
  }

  @Override
  public Recipe create(Arguments arguments) {
    return super.create(arguments).withAudio(SOUND);
  }
}
