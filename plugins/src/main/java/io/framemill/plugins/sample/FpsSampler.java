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
import io.framemill.spi.VideoInfo;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The {@code fps} sampler. */
@AutoService(SamplerFactory.class)
public final class FpsSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Double> RATE =
      Parameter.positive("rate", "Frames to take each second.").withDefault("2");

  /** Times this close are one instant, however their divisions were rounded. */
  private static final double SAME_INSTANT = 1e-6;

  /** Matroska rounds to milliseconds, and QuickTime to 600ths of a second. */
  private static final double COARSEST_ROUNDING = 0.0017;

  public FpsSampler() {
    super("fps", "One clip of the frame on screen at each tick of a steady rate.", RATE);
  }

  @Override
  public Sampler create(Arguments arguments) {
    double rate = arguments.get(RATE);
    return (video, random) -> {
      // Two rounded times are less than one unit out; a whole unit is a true difference.
      double slack = Math.max(SAME_INSTANT, roundingOf(video) - SAME_INSTANT);
      long ticks = Math.max(1, (long) Math.ceil((video.duration() - slack) * rate));
      int[] frames = new int[Limits.checkFrames(ticks)];
      int shown = 0;
      for (int tick = 0; tick < frames.length; tick++) {
        while (shown + 1 < video.frameCount()
            && video.timestamp(shown + 1) <= tick / rate + slack) {
          shown++;
        }
        frames[tick] = shown;
      }
      return Plan.of(Clip.of(frames));
    };
  }

  /**
   * Returns the unit that the times were rounded to, or 0 if they are exact. It shows in the steps,
   * such as 33, 34 and 33 ms, even after a copy into a container with a finer clock.
   */
  private static double roundingOf(VideoInfo video) {
    IntToDoubleFunction step = frame -> video.timestamp(frame) - video.timestamp(frame - 1);
    return IntStream.range(2, video.frameCount())
        .mapToDouble(frame -> Math.abs(step.applyAsDouble(frame) - step.applyAsDouble(frame - 1)))
        .filter(jitter -> jitter > SAME_INSTANT && jitter < COARSEST_ROUNDING)
        .min()
        .orElse(0);
  }
}
