package io.framemill.plugins.qwen;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.huggingface.Processor;
import io.framemill.spi.Arguments;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.VideoInfo;
import java.util.Map;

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
    Sampler ofVideos = Processor.QWEN3_VL.sampler(Qwen.frameSettings(arguments));
    // Images keep the rate that fps gives them, also beside nframes.
    Sampler ofImages =
        Processor.QWEN3_VL.sampler(Map.of("fps", arguments.get(Qwen.FPS).toString()));
    return (video, random) ->
        (video.kind() == VideoInfo.Kind.VIDEO ? ofVideos : ofImages).plan(video, random);
  }
}
