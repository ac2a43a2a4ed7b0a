package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.SteadyClock;
import io.framemill.spi.Arguments;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The {@code qwen-vl} sampler. */
@AutoService(SamplerFactory.class)
public final class QwenVlSampler extends BuiltIn implements SamplerFactory {
  public QwenVlSampler() {
    super(
        "qwen-vl",
        "An even number of frames from end to end; every image of a list.",
        Qwen.FPS,
        Qwen.NFRAMES,
        Qwen.MIN_FRAMES,
        Qwen.MAX_FRAMES);
  }

  @Override
  public Sampler create(Arguments arguments) {
    return new Sampler() {
      @Override
      public Plan plan(VideoInfo video, RandomGenerator random) throws VideoException {
        return QwenVlSampler.plan(arguments, video);
      }

      /** The loader reckons by the rate, and takes the frame at the end too. */
      @Override
      public Optional<Span> framesOfRange(VideoInfo video, double start, double end) {
        double rate = SteadyClock.rate(video);
        Span span =
            new Span(
                (int) Math.ceil(start * rate),
                (int) Math.min(Math.floor(end * rate) + 1, video.frameCount()));
        return Optional.of(span)
            .filter(any -> video.kind() == VideoInfo.Kind.VIDEO && span.from() < span.to());
      }
    };
  }

  private static Plan plan(Arguments arguments, VideoInfo video) throws VideoException {
    int total = video.frameCount();
    if (video.kind() != VideoInfo.Kind.VIDEO) {
      return Plan.of(Qwen.allImages(video, arguments));
    }

    int count = Qwen.evenCount(arguments, video, SteadyClock.rateOfWhole(video));
    int first = video.whole().offset();
    int[] frames =
        torchLinspace(first, first + total - 1, count).map(frame -> frame - first).toArray();
    return Plan.of(SteadyClock.timed(frames, video, SteadyClock.rateOfWhole(video), first));
  }

  /** PyTorch works in floats, from both ends towards the middle. Doubles give other frames. */
  private static IntStream torchLinspace(int first, int last, int count) {
    float step = (last - first) / (count - 1f);
    return IntStream.range(0, count)
        .map(
            i ->
                (int)
                    Math.rint(
                        i < count / 2
                            ? Math.fma(step, (float) i, (float) first)
                            : Math.fma(-step, (float) (count - 1 - i), (float) last)));
  }
}
