package io.framemill.plugins.wan;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.resize.Geometry;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Spec;
import java.util.List;

/** The {@code wan} recipe. */
@AutoService(RecipeFactory.class)
public final class WanRecipe extends BuiltIn implements RecipeFactory {
  private static final Plugin SAMPLER = new WanSampler();
  private static final Parameter<Integer> HEIGHT = Geometry.HEIGHT.withDefault("480");
  private static final Parameter<Integer> WIDTH = Geometry.WIDTH.withDefault("832");

  public WanRecipe() {
    super(
        "wan", "Wan's clips, as DiffSynth-Studio trains on them.", List.of(SAMPLER), HEIGHT, WIDTH);
  }

  @Override
  public Recipe create(Arguments arguments) {
    Spec resize =
        Spec.parse(
            "cover height=%s width=%s kernel=pillow-bilinear"
                .formatted(arguments.get(HEIGHT), arguments.get(WIDTH)));
    return Recipe.of(arguments.forwardTo(SAMPLER), resize).withTensor("layout", "TCHW");
  }
}
