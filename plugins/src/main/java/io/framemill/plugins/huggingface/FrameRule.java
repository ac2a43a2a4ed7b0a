package io.framemill.plugins.huggingface;

import static io.framemill.plugins.huggingface.Settings.FPS;
import static io.framemill.plugins.huggingface.Settings.INITIAL_SHIFT;
import static io.framemill.plugins.huggingface.Settings.MAX_DURATION;
import static io.framemill.plugins.huggingface.Settings.MAX_FRAMES;
import static io.framemill.plugins.huggingface.Settings.MIN_FRAMES;
import static io.framemill.plugins.huggingface.Settings.NUM_FRAMES;
import static io.framemill.plugins.huggingface.Settings.TEMPORAL_PATCH_SIZE;

import io.framemill.plugins.sample.Indices;
import io.framemill.plugins.sample.SteadyClock;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** How processors choose frames. Their results are truncated, so the order of steps matters. */
enum FrameRule {
  /** The first frame of each equal part. */
  STARTS,
  /** The same, for a count that fills whole patches. */
  STARTS_IN_PATCHES,
  /** The middle frame of each equal part. */
  MIDDLES,
  /** Frames spread from the first to the last. */
  END_TO_END,
  /** The same, without the first and last second of a long video. */
  WITHIN_MARGINS,
  /** The next frame at each tick of a rate. */
  TICKS,
  /** The same, at a rate that falls as videos get longer. */
  BY_DURATION;

  List<Parameter<?>> reads() {
    return switch (this) {
      case STARTS -> List.of(FPS, NUM_FRAMES);
      case STARTS_IN_PATCHES, END_TO_END ->
          List.of(FPS, NUM_FRAMES, MIN_FRAMES, MAX_FRAMES, TEMPORAL_PATCH_SIZE);
      case MIDDLES -> List.of(FPS, NUM_FRAMES, INITIAL_SHIFT);
      case WITHIN_MARGINS -> List.of(FPS, NUM_FRAMES, MAX_FRAMES);
      case TICKS -> List.of(FPS, NUM_FRAMES, MAX_DURATION, TEMPORAL_PATCH_SIZE);
      case BY_DURATION -> List.of(NUM_FRAMES, TEMPORAL_PATCH_SIZE);
    };
  }

  /** Returns whether {@code num_frames} may be a number, and not only {@code all}. */
  boolean takesACount() {
    return this != WITHIN_MARGINS && this != TICKS && this != BY_DURATION;
  }

  Sampler sampler(Arguments settings) {
    boolean takesAll = settings.find(NUM_FRAMES).equals(Optional.of(Settings.ALL));
    if (!takesAll && !takesACount() && settings.find(NUM_FRAMES).isPresent()) {
      throw new IllegalArgumentException(
          "this processor takes frames by a video's duration, so num_frames can only be all"
              + (this == WITHIN_MARGINS ? "; give max_frames" : ""));
    }
    int patch = settings.find(TEMPORAL_PATCH_SIZE).orElse(1);
    return (video, random) -> {
      Clip clip;
      if (video.kind() == VideoInfo.Kind.VIDEO) {
        int[] frames = takesAll ? Indices.all(video).frames() : frames(settings, video);
        // The rules that share a budget among patches take no less than one.
        if (frames.length < (this == END_TO_END ? patch : 1)) {
          throw Indices.tooShort(video, "a clip at this rate; ask for more frames");
        }
        clip = SteadyClock.timed(frames, video, SteadyClock.rate(video), 0);
      } else {
        clip =
            SteadyClock.atRate(
                Indices.all(video).frames(), settings.find(FPS).orElse(video.declaredRate()));
      }
      return Plan.of(
          clip.paddedTo(
              Limits.checkFrames(clip.length() + (long) Math.floorMod(-clip.length(), patch))));
    };
  }

  private int[] frames(Arguments settings, VideoInfo video) throws VideoException {
    return switch (this) {
      case STARTS -> inParts(video, count(settings, video), step -> 0);
      case STARTS_IN_PATCHES -> inParts(video, countInPatches(settings, video), step -> 0);
      case MIDDLES ->
          inParts(
              video, count(settings, video), step -> settings.find(INITIAL_SHIFT).orElse(step / 2));
      case END_TO_END -> endToEnd(settings, video);
      case WITHIN_MARGINS -> withinMargins(settings.get(FPS), settings.get(MAX_FRAMES), video);
      case TICKS -> GlmFrames.atTicks(settings.get(FPS), settings.get(MAX_DURATION), video);
      case BY_DURATION -> GlmFrames.byDuration(settings.get(TEMPORAL_PATCH_SIZE), video);
    };
  }

  private static Optional<Long> asked(Arguments settings) {
    return settings.find(NUM_FRAMES).map(Long::valueOf);
  }

  private static long count(Arguments settings, VideoInfo video) {
    return asked(settings)
        .orElseGet(() -> (long) (video.frameCount() / SteadyClock.rate(video) * settings.get(FPS)));
  }

  private static long boundedCount(Arguments settings, VideoInfo video) {
    long most = Math.min(settings.get(MAX_FRAMES), video.frameCount());
    return Math.min(Math.max(count(settings, video), settings.get(MIN_FRAMES)), most);
  }

  private static long countInPatches(Arguments settings, VideoInfo video) {
    int patch = settings.get(TEMPORAL_PATCH_SIZE);
    return patch
        * asked(settings)
            .map(count -> (long) Math.rint((double) count / patch))
            .orElseGet(() -> boundedCount(settings, video) / patch);
  }

  /** Takes where the first frame lies, given the length of a part. */
  private static int[] inParts(VideoInfo video, long count, DoubleUnaryOperator start)
      throws VideoException {
    int total = video.frameCount();
    if (count > total) {
      throw Indices.tooShort(video, count + "; ask for fewer");
    }
    double step = (double) total / count;
    double first = start.applyAsDouble(step);
    return Arrays.stream(torchRange(first, total, step))
        .filter(frame -> frame < total)
        .limit(count)
        .toArray();
  }

  /**
   * Returns {@code torch.arange(from, to, step).int()} as on x86-64: in floats, and by pairs of
   * vectors whose eight values each start from a rounded one. Doubles give other frames.
   */
  private static int[] torchRange(double from, double to, double step) {
    int[] values = new int[(int) Math.max(0, Math.ceil((to - from) / step))];
    int inVectors = values.length - values.length % 16;
    Arrays.setAll(
        values,
        i -> {
          int lane = i < inVectors ? i % 8 : 0;
          return (int) (float) ((float) (from + step * (i - lane)) + step * lane);
        });
    return values;
  }

  private static int[] endToEnd(Arguments settings, VideoInfo video) throws VideoException {
    int count = Limits.checkFrames(asked(settings).orElseGet(() -> boundedCount(settings, video)));
    double step = (video.frameCount() - 1.0) / Math.max(1, count - 1);
    return IntStream.range(0, count).map(i -> (int) Math.rint(i * step)).toArray();
  }

  private static int[] withinMargins(double fps, int most, VideoInfo video) throws VideoException {
    double rate = SteadyClock.rate(video);
    int last = video.frameCount() - 1;
    int from = (int) rate;
    int to = Math.min((int) (video.frameCount() - rate), last);
    // The processor does multiply the count by the rate here.
    boolean hasMargins = video.duration() - 2 > most * fps && from < to;
    long count = Math.max(1, Math.min((long) Math.rint(fps * video.duration()), most));
    return Arrays.stream(Indices.linspace(hasMargins ? from : 0, hasMargins ? to : last, count))
        .distinct()
        .toArray();
  }
}
