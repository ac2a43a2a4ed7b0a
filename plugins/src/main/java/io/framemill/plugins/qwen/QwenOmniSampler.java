package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoInfo;
import java.util.stream.IntStream;

/** The {@code qwen-omni} sampler. */
@AutoService(SamplerFactory.class)
public final class QwenOmniSampler extends BuiltIn implements SamplerFactory {
  public QwenOmniSampler() {
    super(
        "qwen-omni",
        "The first frame of each of an even number of equal parts; every image of a list.",
        Qwen.FPS,
        Qwen.NFRAMES,
        Qwen.MIN_FRAMES,
        Qwen.MAX_FRAMES);
  }

  @Override
  public Sampler create(Arguments arguments) {
    return (video, random) -> {
      int total = video.frameCount();
      if (video.kind() != VideoInfo.Kind.VIDEO) {
        return Plan.of(Qwen.allImages(video, arguments));
      }
      double fewestPairs = Math.floor(arguments.get(Qwen.MIN_FRAMES) / 2.0);
      int count = Qwen.evenCount(arguments, video, Qwen.rate(video), fewestPairs);
      // PyTorch's arange gives floats.
      double step = (double) total / count;
      int[] frames = IntStream.range(0, count).map(i -> (int) (float) (i * step)).toArray();
      // The models hear the whole video, also what follows the last frame.
      return Plan.of(
          Qwen.timed(frames, video, Qwen.rate(video), 0)
              .withSpan(new TimeSpan(0, video.duration())));
    };
  }
}
