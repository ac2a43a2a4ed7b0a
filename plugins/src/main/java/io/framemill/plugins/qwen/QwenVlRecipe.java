package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code qwen-vl} recipe. */
@AutoService(RecipeFactory.class)
public final class QwenVlRecipe extends PairedRecipe {
  public QwenVlRecipe() {
    super(
        "qwen-vl",
        "Qwen2.5-VL and Qwen3-VL as qwen-vl-utils loads them, and ms-swift trains.",
        new QwenVlSampler(),
        new QwenVlResizer());
  }
}
