package io.framemill.plugins.shots;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.resize.AspectBucketsResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Size;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import java.math.BigDecimal;
import java.util.List;

/** A recipe that turns raw footage into clean MP4 clips for a video generator. */
public abstract class ClipsRecipe extends BuiltIn implements RecipeFactory {
  /** Footage that is blown up further looks soft. 360p passes for 480p. */
  private static final double MOST_ENLARGEMENT = 1.5;

  /** Footage at this share of the rate repeats every tenth frame. 15 a second passes for 16. */
  private static final double LEAST_RATE = 0.9;

  /**
   * What a family of models trains on, as defaults.
   *
   * @param group its autoencoder takes a first frame, and then groups of so many
   * @param step the sides of its frames are multiples of this
   */
  record Model(
      Parameter<List<Integer>> frames,
      Parameter<Double> fps,
      Parameter<List<Size>> sizes,
      int group,
      int step) {
    Model(String frames, String fps, String sizes, int group, int step) {
      this(
          ShotsSampler.FRAMES.withDefault(frames),
          Parameter.positive("fps", "Frames to take each second.").withDefault(fps),
          AspectBucketsResizer.SIZES.withDefault(sizes),
          group,
          step);
    }
  }

  private static final Parameter<ShotsSampler.PerShot> PER_SHOT =
      ShotsSampler.PER_SHOT.withDefault("all");

  private final Model model;

  ClipsRecipe(String name, String summary, Model model) {
    super(
        name,
        summary,
        model.frames,
        model.fps,
        model.sizes,
        PER_SHOT,
        ShotsSampler.DETECTOR,
        ShotsSampler.THRESHOLD);
    this.model = model;
  }

  @Override
  public Recipe create(Arguments arguments) {
    List<Integer> lengths = arguments.get(model.frames);
    List<Size> sizes = arguments.get(model.sizes);
    double fps = arguments.get(model.fps);
    check(lengths, sizes);
    int shortSide =
        sizes.stream().mapToInt(size -> Math.min(size.height(), size.width())).min().orElseThrow();
    return Recipe.of(
            arguments
                .forwardTo(new ShotsSampler())
                .with("frames", withCommas(lengths))
                .with("fps", BigDecimal.valueOf(fps).stripTrailingZeros().toPlainString())
                .with("nearest", true)
                .with("per_shot", arguments.get(PER_SHOT)),
            Spec.parse("buckets kernel=swscale-bicubic").with("sizes", withCommas(sizes)))
        .withFlag("sidecars", "true")
        .withFlag("encoding", "mp4")
        .withFlag("cropBorders", "true")
        .withFlag("measure", "borders,brightness,enlargement,motion,repeats,sharpness")
        .withFlag(
            "keep",
            "source_short_side>=%s source_fps>=%s enlargement<=%s brightness>=16 motion>=0.5 repeats<0.25 sharpness>=50 "
                .formatted(
                    (int) (shortSide / MOST_ENLARGEMENT),
                    (int) (fps * LEAST_RATE),
                    MOST_ENLARGEMENT));
  }

  private void check(List<Integer> lengths, List<Size> sizes) {
    for (int frames : lengths) {
      if (frames % model.group != 1) {
        throw new IllegalArgumentException(
            "frames must be a multiple of %s plus 1, such as %s, not %s"
                .formatted(model.group, frames / model.group * model.group + 1, frames));
      }
    }
    for (Size size : sizes) {
      if (size.height() % model.step != 0 || size.width() % model.step != 0) {
        throw new IllegalArgumentException(
            "sizes must have sides that are multiples of %s, unlike %s"
                .formatted(model.step, size));
      }
    }
  }

  private static String withCommas(List<?> values) {
    return values.stream().map(String::valueOf).collect(joining(","));
  }

  /** The {@code wan-clips} recipe. */
  @AutoService(RecipeFactory.class)
  public static final class Wan extends ClipsRecipe {
    public Wan() {
      super(
          "wan-clips",
          "Cuts raw footage into clean MP4 clips for Wan.",
          new Model("17,33,49,81", "16", "480x832,832x480,624x624", 4, 16));
    }
  }

  /** The {@code ltx2-clips} recipe. */
  @AutoService(RecipeFactory.class)
  public static final class Ltx2 extends ClipsRecipe {
    public Ltx2() {
      super(
          "ltx2-clips",
          "Cuts raw footage into clean MP4 clips with sound, for LTX-2.",
          new Model("25,49,81,121", "24", "544x960,960x544,704x704", 8, 32));
    }

    @Override
    public Recipe create(Arguments arguments) {
      return super.create(arguments).withAudio(new SoundFormat(48_000, 2));
    }
  }
}
