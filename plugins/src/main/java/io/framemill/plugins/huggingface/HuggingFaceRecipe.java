package io.framemill.plugins.huggingface;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;

/** The {@code huggingface} recipe. */
@AutoService(RecipeFactory.class)
public final class HuggingFaceRecipe extends HuggingFacePlugin implements RecipeFactory {
  public HuggingFaceRecipe() {
    super("A Hugging Face checkpoint, as its own video processor loads it.", Settings.EVERY);
  }

  @Override
  public Recipe create(Arguments arguments) {
    return Recipe.of(
            arguments.forwardTo(new HuggingFaceSampler()),
            arguments.forwardTo(new HuggingFaceResizer()))
        .withTensor("layout", "TCHW");
  }
}
