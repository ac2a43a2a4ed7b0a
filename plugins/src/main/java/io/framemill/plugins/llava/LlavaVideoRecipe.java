package io.framemill.plugins.llava;

import com.google.auto.service.AutoService;
import io.framemill.plugins.SquareRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code llava-video} recipe. */
@AutoService(RecipeFactory.class)
public final class LlavaVideoRecipe extends SquareRecipe {
  public LlavaVideoRecipe() {
    super(
        "llava-video",
        "LLaVA-Video's loader: square frames from end to end.",
        new LlavaVideoSampler(),
        384);
  }
}
