package io.framemill.plugins;

import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Spec;
import java.util.List;

/** A recipe that stretches a sampler's frames to a square as Pillow does, in uint8 and TCHW. */
public abstract class SquareRecipe extends BuiltIn implements RecipeFactory {
  private final Plugin sampler;
  private final Parameter<Integer> size;

  protected SquareRecipe(String name, String summary, Plugin sampler, int defaultSize) {
    super(name, summary, List.of(sampler), size(defaultSize));
    this.sampler = sampler;
    this.size = size(defaultSize);
  }

  private static Parameter<Integer> size(int byDefault) {
    return Parameter.integer("size", 1, "The side of the square.")
        .withDefault(String.valueOf(byDefault));
  }

  @Override
  public final Recipe create(Arguments arguments) {
    Spec resize =
        Spec.parse(
            "fixed height=%1$s width=%1$s kernel=pillow-bicubic".formatted(arguments.get(size)));
    return Recipe.of(arguments.forwardTo(sampler), resize).withTensor("layout", "TCHW");
  }
}
