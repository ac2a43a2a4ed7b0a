package io.framemill.plugins.llava;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;

/** The {@code llava-video} sampler. */
@AutoService(SamplerFactory.class)
public final class LlavaVideoSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "Frames in the clip; without force, the most.")
          .withDefault("64");
  private static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second, without force.").withDefault("1");
  private static final Parameter<Boolean> FORCE =
      Parameter.flag("force", "Whether even a short video gives that many frames.")
          .withDefault("true");

  public LlavaVideoSampler() {
    super(
        "llava-video",
        "Frames from end to end, or at a whole step; every image of a list.",
        FRAMES,
        FPS,
        FORCE);
  }

  @Override
  public Sampler create(Arguments arguments) {
    int frames = arguments.get(FRAMES);
    return Indices.everyImageOr(
        (video, random) -> {
          int last = video.frameCount() - 1;
          int step = (int) Math.max(1, Math.rint(video.declaredRate() / arguments.get(FPS)));
          int byRate = last / step + 1;
          return Plan.of(
              Clip.of(
                  arguments.get(FORCE) || byRate > frames
                      ? Indices.linspace(0, last, frames)
                      : Indices.strided(byRate, step)));
        });
  }
}
