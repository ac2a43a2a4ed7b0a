package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoInfo;
import java.util.Optional;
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
      int count = Qwen.framesIn(pairs(arguments, video), video);
      // PyTorch's arange gives floats.
      double step = (double) total / count;
      int[] frames = IntStream.range(0, count).map(i -> (int) (float) (i * step)).toArray();
      // The models hear the whole video, also what follows the last frame.
      return Plan.of(
          Qwen.timed(frames, video, Qwen.rate(video), 0)
              .withSpan(new TimeSpan(0, video.duration())));
    };
  }

  private static long pairs(Arguments arguments, VideoInfo video) {
    Optional<Integer> asked = arguments.find(Qwen.NFRAMES);
    if (asked.isPresent()) {
      return (long) Math.rint(asked.get() / 2.0);
    }
    double byRate = video.frameCount() / Qwen.rate(video) * arguments.get(Qwen.FPS);
    int most = Math.min(arguments.get(Qwen.MAX_FRAMES), video.frameCount());
    return (long) (Math.min(Math.max(byRate, arguments.get(Qwen.MIN_FRAMES)), most) / 2);
  }
}
