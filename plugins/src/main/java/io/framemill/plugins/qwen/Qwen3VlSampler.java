package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.stream.IntStream;

/** The {@code qwen3-vl} sampler. */
@AutoService(SamplerFactory.class)
public final class Qwen3VlSampler extends BuiltIn implements SamplerFactory {
  public Qwen3VlSampler() {
    super(
        "qwen3-vl",
        "Frames from end to end, the last twice if their count is odd; every image of a list.",
        Qwen.FPS,
        Qwen.NFRAMES,
        Qwen.MIN_FRAMES,
        Qwen.MAX_FRAMES);
  }

  @Override
  public Sampler create(Arguments arguments) {
    return (video, random) -> {
      Clip clip =
          video.kind() == VideoInfo.Kind.VIDEO
              ? Qwen.timed(frames(arguments, video), video, Qwen.rate(video), 0)
              : Qwen.atRate(Indices.all(video).frames(), arguments.get(Qwen.FPS));
      return Plan.of(clip.paddedTo(clip.length() + clip.length() % 2));
    };
  }

  private static int[] frames(Arguments arguments, VideoInfo video) throws VideoException {
    int total = video.frameCount();
    int byRate = (int) (total / Qwen.rate(video) * arguments.get(Qwen.FPS));
    int most = Math.min(arguments.get(Qwen.MAX_FRAMES), total);
    int count =
        arguments
            .find(Qwen.NFRAMES)
            .orElse(Math.min(Math.max(byRate, arguments.get(Qwen.MIN_FRAMES)), most));
    if (count < 2) {
      throw Qwen.noPair(video, count);
    }
    double step = (total - 1.0) / (count - 1);
    return IntStream.range(0, Limits.checkFrames(count))
        .map(i -> (int) Math.rint(i * step))
        .toArray();
  }
}
