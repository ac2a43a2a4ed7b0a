package io.framemill.plugins.sample;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Parameter;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code scenes} sampler. */
@AutoService(SamplerFactory.class)
public final class ScenesSampler extends BuiltIn implements SamplerFactory {
  private static final Parameter<Integer> FRAMES =
      Parameter.integer("frames", 1, "Frames in each clip, spread evenly over its shot.")
          .withDefault("16");
  private static final Parameter<Double> THRESHOLD =
      Parameter.positive(
              "threshold", "The mean change from one frame to the next, of 255, that is a cut.")
          .withDefault("30");
  private static final Parameter<Double> MIN_SECONDS =
      Parameter.nonNegative("min_seconds", "A cut that would leave a shorter shot is passed over.")
          .withDefault("0.5");

  /** Small enough that motion within a shot averages out. */
  private static final Size PREVIEW = new Size(16, 16);

  public ScenesSampler() {
    super(
        "scenes",
        "One clip spread over each shot; for an exact rate and length, use shots.",
        FRAMES,
        THRESHOLD,
        MIN_SECONDS);
  }

  @Override
  public Sampler create(Arguments arguments) {
    return (video, random) ->
        Plan.byContent(
            Indices.strided(video.frameCount(), 1),
            new CutFinder(
                video,
                arguments.get(FRAMES),
                arguments.get(THRESHOLD),
                arguments.get(MIN_SECONDS)));
  }

  private static final class CutFinder implements Picker {
    private final VideoInfo video;
    private final int frames;
    private final double threshold;
    private final double minSeconds;
    private final List<Integer> starts = new ArrayList<>(List.of(0));
    private byte @Nullable [] previous;

    CutFinder(VideoInfo video, int frames, double threshold, double minSeconds) {
      this.video = video;
      this.frames = frames;
      this.threshold = threshold;
      this.minSeconds = minSeconds;
    }

    @Override
    public void inspect(int index, Frame frame) throws VideoException {
      byte[] preview = Previews.rgb(frame, OpenCvKernel.AREA, PREVIEW);
      double time = video.timestamp(index);
      if (previous != null
          && Previews.difference(previous, preview) >= threshold * preview.length
          && time - video.timestamp(starts.get(starts.size() - 1)) >= minSeconds
          && video.duration() - time >= minSeconds) {
        starts.add(index);
      }
      previous = preview;
    }

    @Override
    public List<Clip> pick() throws VideoException {
      List<Clip> clips = new ArrayList<>();
      for (int shot = 0; shot < starts.size(); shot++) {
        int end = shot + 1 < starts.size() ? starts.get(shot + 1) : video.frameCount();
        clips.add(Clip.of(Indices.linspace(starts.get(shot), end - 1, frames)));
      }
      return clips;
    }
  }
}
