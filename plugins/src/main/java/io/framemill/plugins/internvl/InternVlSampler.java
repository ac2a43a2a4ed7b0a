package io.framemill.plugins.internvl;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import java.util.stream.IntStream;

/** The {@code internvl} sampler. */
@AutoService(SamplerFactory.class)
public final class InternVlSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "Frames in the clip; a short video repeats some.")
          .withDefault("32");

  public InternVlSampler() {
    super("internvl", "The middle frame of each equal segment; every image of a list.", FRAMES);
  }

  @Override
  public Sampler create(Arguments arguments) {
    int frames = arguments.get(FRAMES);
    return Indices.everyImageOr(
        (video, random) -> {
          double segment = (video.frameCount() - 1.0) / frames;
          IntStream segments = IntStream.range(0, Limits.checkFrames(frames));
          return Plan.of(
              Clip.of(segments.map(i -> (int) (segment / 2 + Math.rint(segment * i))).toArray()));
        });
  }
}
