package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.SoundFormat;
import java.util.List;

/** The {@code qwen-omni} recipe. */
@AutoService(RecipeFactory.class)
public final class QwenOmniRecipe extends BuiltIn implements RecipeFactory {
  private static final Plugin SAMPLER = new QwenOmniSampler();
  private static final Plugin RESIZER = new QwenOmniResizer();

  /** What the models' Whisper feature extractor takes. */
  private static final SoundFormat SOUND = new SoundFormat(16_000, 1);

  public QwenOmniRecipe() {
    super(
        "qwen-omni",
        "Qwen2.5-Omni and Qwen3-Omni as their processor in transformers loads them, with sound.",
        List.of(SAMPLER, RESIZER));
  }

  @Override
  public Recipe create(Arguments arguments) {
    return Recipe.of(arguments.forwardTo(SAMPLER), arguments.forwardTo(RESIZER))
        .withTensor("layout", "TCHW")
        .withAudio(SOUND);
  }
}
