package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code qwen3-vl} recipe. */
@AutoService(RecipeFactory.class)
public final class Qwen3VlRecipe extends PairedRecipe {
  public Qwen3VlRecipe() {
    super(
        "qwen3-vl",
        "Qwen3-VL as its processor in transformers loads it.",
        new Qwen3VlSampler(),
        new Qwen3VlResizer());
  }
}
