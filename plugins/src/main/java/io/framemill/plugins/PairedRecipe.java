package io.framemill.plugins;

import io.framemill.spi.Arguments;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import java.util.List;

/** A recipe that is a sampler and a resize, with their parameters, in uint8 and TCHW. */
public abstract class PairedRecipe extends BuiltIn implements RecipeFactory {
  private final Plugin sampler;
  private final Plugin resizer;

  protected PairedRecipe(String name, String summary, Plugin sampler, Plugin resizer) {
    super(name, summary, List.of(sampler, resizer));
    this.sampler = sampler;
    this.resizer = resizer;
  }

  @Override
  public Recipe create(Arguments arguments) {
    return Recipe.of(arguments.forwardTo(sampler), arguments.forwardTo(resizer))
        .withTensor("layout", "TCHW");
  }
}
