package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.huggingface.Processor;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoInfo;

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
    Sampler ofVideos = Processor.QWEN2_VL.sampler(Qwen.frameSettings(arguments));
    return (video, random) -> {
      if (video.kind() != VideoInfo.Kind.VIDEO) {
        return Plan.of(Qwen.allImages(video, arguments));
      }
      Clip clip = ((Plan.Fixed) ofVideos.plan(video, random)).clips().get(0);
      // The models hear the whole video, also what follows the last frame.
      return Plan.of(clip.withSpan(new TimeSpan(0, video.duration())));
    };
  }
}
