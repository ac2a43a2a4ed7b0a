package io.framemill.plugins.huggingface;

import io.framemill.plugins.sample.Indices;
import io.framemill.plugins.sample.SteadyClock;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The frames that GLM's processors take. */
final class GlmFrames {
  private static final int MAX_SECONDS = 2400;
  private static final int MAX_FRAMES = 640;

  private GlmFrames() {}

  /** GLM-4V's, which spreads as many frames over a long video as {@code longest} seconds have. */
  static int[] atTicks(double fps, double longest, VideoInfo video) throws VideoException {
    double rate = SteadyClock.rate(video);
    double duration = video.duration();
    int count = Limits.checkFrames(Math.max(1, (long) (Math.min(duration, longest) * fps)));
    if (duration > longest && count >= video.frameCount()) {
      return inPairs(Indices.all(video).frames());
    }
    double step = duration / Math.max(1, count - 1);
    IntToDoubleFunction place =
        duration <= longest
            ? i -> i * rate / fps
            : i -> (i > 0 && i == count - 1 ? duration : i * step) * rate;
    return inPairs(
        IntStream.range(0, count)
            .map(i -> (int) Math.min(video.frameCount() - 1, Math.ceil(place.applyAsDouble(i))))
            .toArray());
  }

  /** GLM-4.6V's, which spreads the frames evenly if its ticks do not give the count it expects. */
  static int[] byDuration(int patch, VideoInfo video) throws VideoException {
    double seconds = Math.min(video.duration(), MAX_SECONDS);
    double patchRate = seconds <= 30 ? 3 : seconds <= 300 ? 1 : 0.5;
    int count = Math.min((int) (seconds * patchRate * patch), MAX_FRAMES);
    int[] ticked = ticked(video, 1 / (patch * patchRate));
    if (video.frameCount() < count || ticked.length > count) {
      return inPairs(Indices.linspace(0, video.frameCount() - 1L, count));
    }
    return inPairs(
        ticked.length == count ? ticked : Indices.linspace(0, ticked[ticked.length - 1], count));
  }

  /** The ticks are added up, and end at the last whole second. */
  private static int[] ticked(VideoInfo video, double interval) {
    double frameSeconds = 1 / SteadyClock.rate(video);
    IntStream.Builder frames = IntStream.builder();
    double tick = 0;
    for (int frame = 0; frame < video.frameCount(); frame++) {
      if (frame * frameSeconds >= tick) {
        frames.add(frame);
        tick += interval;
        if (tick >= Math.floor(video.duration())) {
          break;
        }
      }
    }
    return frames.build().toArray();
  }

  /** Unlike Qwen's padding, a repeated last frame counts towards the budget of pixels. */
  private static int[] inPairs(int[] frames) {
    int[] distinct = Arrays.stream(frames).distinct().toArray();
    return distinct.length % 2 == 0
        ? distinct
        : Clip.of(distinct).paddedTo(distinct.length + 1).frames();
  }
}
