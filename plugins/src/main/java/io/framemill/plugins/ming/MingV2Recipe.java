package io.framemill.plugins.ming;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code ming-v2} recipe. */
@AutoService(RecipeFactory.class)
public final class MingV2Recipe extends PairedRecipe {
  public MingV2Recipe() {
    super(
        "ming-v2",
        "Ming's second loader: the frames that differ most, within a token budget.",
        new MingV2Sampler(),
        new MingV2Resizer());
  }
}
