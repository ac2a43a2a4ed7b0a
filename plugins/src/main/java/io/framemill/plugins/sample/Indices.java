package io.framemill.plugins.sample;

import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Sampler;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Frame numbers, computed as NumPy does: results are truncated, so the order of steps matters. */
public final class Indices {
  private Indices() {}

  /** Returns {@code trunc(numpy.linspace(from, to, count))}. */
  public static int[] linspace(long from, long to, long count) throws VideoException {
    int[] values = new int[Limits.checkFrames(count)];
    double step = count > 1 ? (double) (to - from) / (count - 1) : 0;
    Arrays.setAll(
        values, i -> i > 0 && i == count - 1 ? (int) (double) to : (int) (from + i * step));
    return values;
  }

  /** Returns {@code count} numbers from 0, {@code step} apart. */
  public static int[] strided(int count, int step) throws VideoException {
    return IntStream.range(0, Limits.checkFrames(count)).map(i -> i * step).toArray();
  }

  /** Returns the clip of every frame. */
  public static Clip all(VideoInfo video) throws VideoException {
    return Clip.of(strided(video.frameCount(), 1));
  }

  /** Returns a sampler that takes every image of a list or folder, and leaves videos to another. */
  public static Sampler everyImageOr(Sampler ofVideos) {
    return (video, random) ->
        video.kind() == VideoInfo.Kind.VIDEO ? ofVideos.plan(video, random) : Plan.of(all(video));
  }

  /** Returns the verdict for a video that has too few frames. */
  public static VideoException tooShort(VideoInfo video, String need) {
    return new VideoException(
        Reason.TOO_SHORT, "it has " + video.frameCount() + " frames, too few for " + need);
  }
}
