package io.framemill.plugins.sakuga;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code sakuga} recipe. */
@AutoService(RecipeFactory.class)
public final class SakugaRecipe extends PairedRecipe {
  public SakugaRecipe() {
    super(
        "sakuga",
        "A reference frame and a later clip, for reference-based models.",
        new SakugaSampler(),
        new SakugaResizer());
  }
}
