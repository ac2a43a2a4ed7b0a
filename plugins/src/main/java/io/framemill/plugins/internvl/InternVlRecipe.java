package io.framemill.plugins.internvl;

import com.google.auto.service.AutoService;
import io.framemill.plugins.SquareRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code internvl} recipe. */
@AutoService(RecipeFactory.class)
public final class InternVlRecipe extends SquareRecipe {
  public InternVlRecipe() {
    super(
        "internvl", "InternVL's loader, with one square tile a frame.", new InternVlSampler(), 448);
  }
}
