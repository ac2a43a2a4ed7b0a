package io.framemill.plugins.ming;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code ming-v1} recipe. */
@AutoService(RecipeFactory.class)
public final class MingV1Recipe extends PairedRecipe {
  public MingV1Recipe() {
    super(
        "ming-v1",
        "Ming's first loader: a steady rate within a pixel budget.",
        new MingV1Sampler(),
        new MingV1Resizer());
  }
}
