package io.framemill.plugins.sample;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.TimeSpan;
import java.util.stream.IntStream;

/** The {@code fps} sampler. */
@AutoService(SamplerFactory.class)
public final class FpsSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Double> RATE =
      Parameter.positive("rate", "Frames to take each second.").withDefault("2");

  public FpsSampler() {
    super("fps", "One clip of the frame on screen at each tick of a steady rate.", RATE);
  }

  @Override
  public Sampler create(Arguments arguments) {
    double rate = arguments.get(RATE);
    return (video, random) -> {
      double slack = Times.slack(video);
      long ticks = Math.max(1, (long) Math.ceil((video.duration() - slack) * rate));
      Limits.checkFrames(ticks);
      IntStream.Builder frames = IntStream.builder();
      int shown = 0;
      for (int tick = 0; tick < ticks; tick++) {
        while (shown + 1 < video.frameCount()
            && video.timestamp(shown + 1) <= tick / rate + slack) {
          shown++;
        }
        // In a gap, nothing is on screen.
        if (!video.followsGap(shown + 1) || tick / rate < video.end(shown)) {
          frames.add(shown);
        }
      }
      Clip clip = Clip.of(frames.build().toArray()).atRate(rate);
      return Plan.of(clip.length() < ticks ? clip : clip.withSpan(new TimeSpan(0, ticks / rate)));
    };
  }
}
