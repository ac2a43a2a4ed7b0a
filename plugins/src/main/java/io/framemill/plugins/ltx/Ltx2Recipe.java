package io.framemill.plugins.ltx;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import java.util.List;

/** The {@code ltx2} recipe. */
@AutoService(RecipeFactory.class)
public final class Ltx2Recipe extends BuiltIn implements RecipeFactory {
  private static final Plugin RESIZER = new Ltx2Resizer();

  /** The autoencoder takes a first frame, and then groups of so many. */
  private static final int GROUP = 8;

  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "Frames in the clip: a multiple of 8, plus 1.")
          .withDefault("49");
  private static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second; else neighbours.").optional();

  /** The trainer takes stereo at any rate, and resamples that itself. */
  private static final SoundFormat SOUND = new SoundFormat(48_000, 2);

  public Ltx2Recipe() {
    super(
        "ltx2",
        "LTX-2's clips, as its trainer loads them, with sound.",
        List.of(RESIZER),
        FRAMES,
        FPS);
  }

  @Override
  public Recipe create(Arguments arguments) {
    int frames = arguments.get(FRAMES);
    if (frames % GROUP != 1) {
      throw new IllegalArgumentException(
          "frames must be a multiple of 8 plus 1, such as %s, not %s"
              .formatted(frames / GROUP * GROUP + 1, frames));
    }
    Spec first = Spec.parse("shots detector=none").with(FRAMES.name(), frames);
    return Recipe.of(
            arguments.find(FPS).map(fps -> first.with(FPS.name(), fps)).orElse(first),
            arguments.forwardTo(RESIZER))
        .withTensor("layout", "TCHW")
        .withAudio(SOUND);
  }
}
