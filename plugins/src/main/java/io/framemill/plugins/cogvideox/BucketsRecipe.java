package io.framemill.plugins.cogvideox;

import com.google.auto.service.AutoService;
import io.framemill.plugins.PairedRecipe;
import io.framemill.spi.RecipeFactory;

/** The {@code cogvideox-buckets} recipe. */
@AutoService(RecipeFactory.class)
public final class BucketsRecipe extends PairedRecipe {
  public BucketsRecipe() {
    super(
        "cogvideox-buckets",
        "CogVideoX's clips in the nearest of several shapes.",
        new BucketsSampler(),
        new BucketsResizer());
  }
}
