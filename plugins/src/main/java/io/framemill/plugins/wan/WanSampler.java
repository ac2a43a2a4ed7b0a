package io.framemill.plugins.wan;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Indices;
import io.framemill.plugins.sample.Times;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.VideoException;
import java.util.Optional;
import java.util.stream.IntStream;

/** The {@code wan} sampler. */
@AutoService(SamplerFactory.class)
public final class WanSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "Frames in the clip; a short video gives fewer.")
          .withDefault("81");
  private static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second; else neighbours.").optional();

  /** Wan's autoencoder takes a first frame, and then groups of so many. */
  private static final int GROUP = 4;

  public WanSampler() {
    super("wan", "One clip from the start; every image of a list.", FRAMES, FPS);
  }

  @Override
  public Sampler create(Arguments arguments) {
    int frames = arguments.get(FRAMES);
    Optional<Double> fps = arguments.find(FPS);
    return Indices.everyImageOr(
        (video, random) -> {
          int total = video.frameCount();
          if (fps.isEmpty()) {
            return Plan.of(
                Times.atOwnRate(Clip.of(Indices.strided(count(frames, total), 1)), video));
          }
          double rate = video.declaredRate();
          int ticks = (int) (total / rate * fps.get());
          if (ticks == 0) {
            throw Indices.tooShort(video, "one at fps=" + fps.get());
          }
          return Plan.of(
              Clip.of(
                      IntStream.range(0, count(frames, ticks))
                          .map(i -> (int) Math.min(Math.rint(i / fps.get() * rate), total - 1))
                          .toArray())
                  .atRate(fps.get()));
        });
  }

  private static int count(int wanted, int available) throws VideoException {
    return Limits.checkFrames(available < wanted ? (available - 1) / GROUP * GROUP + 1 : wanted);
  }
}
