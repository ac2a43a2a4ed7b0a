package io.framemill.plugins.shots;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;

/** The {@code shots} sampler. */
@AutoService(SamplerFactory.class)
public final class ShotsSampler extends BuiltIn implements SamplerFactory {
  static final Parameter<List<Integer>> FRAMES =
      Parameter.of(
              "frames",
              "an integer from 1, or several with commas",
              ShotsSampler::parseLengths,
              "Frames in each clip; of several, the most that fit in what is left of the shot.")
          .withDefault("81");
  private static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second; else neighbours.").optional();
  private static final Parameter<Boolean> NEAREST =
      Parameter.flag(
              "nearest",
              "With fps, takes the nearest frame, not the one on screen; 23.976 to 24 then doubles"
                  + " no first frame.")
          .optional();

  static final Parameter<Detector> DETECTOR =
      Parameter.choice(
              "detector",
              List.of(Detector.values()),
              "What finds the cuts: adaptive and content are PySceneDetect's; with none, a video is"
                  + " one shot.")
          .withDefault("thorough");
  static final Parameter<Double> THRESHOLD =
      Parameter.positive(
              "threshold",
              "A lower one finds more cuts; else 27 for content, and 3 for the others.")
          .optional();
  static final Parameter<PerShot> PER_SHOT =
      Parameter.of(
              "per_shot",
              "an integer from 1, or all",
              PerShot::parse,
              "The most clips to take of a shot, from its start.")
          .withDefault("1");

  public ShotsSampler() {
    super(
        "shots",
        "Clips of an exact length and rate, none of them across a cut.",
        FRAMES,
        FPS,
        NEAREST,
        DETECTOR,
        THRESHOLD,
        PER_SHOT);
  }

  @Override
  public Sampler create(Arguments arguments) {
    Detector detector = arguments.get(DETECTOR);
    ShotClips.Shape shape =
        new ShotClips.Shape(
            arguments.get(FRAMES),
            arguments.find(FPS),
            arguments.find(NEAREST).orElse(false),
            arguments.get(PER_SHOT).clips(),
            detector == Detector.THOROUGH);
    return new Sampler() {
      @Override
      public Plan plan(VideoInfo video, RandomGenerator random) throws VideoException {
        // Cuts only take clips away, so a video that has none without them is not decoded.
        List<Clip> uncut = ShotClips.between(frame -> false, video, shape);
        if (uncut.isEmpty()) {
          throw shape.tooShort(String.format(Locale.ROOT, "at %.2f s, it is", video.duration()));
        }
        return detector == Detector.NONE
            ? Plan.of(uncut)
            : Plan.byContent(
                Indices.strided(video.frameCount(), 1),
                new ShotPicker(video, shape, detector, arguments.find(THRESHOLD)));
      }

      /** Moved frames would no longer come at an exact rate. */
      @Override
      public Clip applyTolerance(Clip planned, int[] cheaper, VideoInfo video) {
        return planned;
      }
    };
  }

  private static List<Integer> parseLengths(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(String::strip)
        .map(Parameter.integer("frames", 1, "")::parse)
        .sorted()
        .distinct()
        .toList();
  }

  record PerShot(int clips) {
    private static final PerShot ALL = new PerShot(Integer.MAX_VALUE);

    static PerShot parse(String text) {
      return text.equalsIgnoreCase("all")
          ? ALL
          : new PerShot(Parameter.integer("per_shot", 1, "").parse(text));
    }

    @Override
    public String toString() {
      return equals(ALL) ? "all" : String.valueOf(clips);
    }
  }
}
