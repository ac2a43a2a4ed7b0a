package io.framemill.plugins.qwen;

import io.framemill.plugins.sample.Indices;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Parameter;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What Qwen's loaders share. The models take frames in pairs. */
final class Qwen {
  static final Parameter<Double> FPS =
      Parameter.positive("fps", "Frames to take each second; of images, the rate that they have.")
          .withDefault("2");
  static final Parameter<Integer> NFRAMES =
      Parameter.integer("nframes", 1, "Frames to take, in place of fps.").insteadOf(FPS);
  static final Parameter<Integer> MIN_FRAMES =
      Parameter.integer("min_frames", 1, "The fewest frames to take by fps.").withDefault("4");
  static final Parameter<Integer> MAX_FRAMES =
      Parameter.integer("max_frames", 2, "The most frames to take by fps.").withDefault("768");

  static final Parameter<Integer> MIN_PIXELS =
      Parameter.integer("min_pixels", 1, "The least area of a frame; else that of 128 tokens.")
          .optional();

  private static final int MIN_FRAME_TOKENS = 128;

  /** Nine tenths of the models' context. */
  static final int MAX_CLIP_TOKENS = 115_200;

  /** The most tokens that a budget gives to one frame. */
  static final int MAX_FRAME_TOKENS = 768;

  private Qwen() {}

  /**
   * Returns the measured rate as torchcodec 0.10 gives it, which rounds the rate to six decimals,
   * and not the duration. The difference decides frame counts, and the tenths of a second in a
   * prompt.
   */
  static double rate(VideoInfo video) {
    return rate(video.frameCount(), video.duration(), video.declaredRate());
  }

  /** The same, for the whole video that a time range was cut from. */
  static double rateOfWhole(VideoInfo video) {
    return rate(video.whole().frameCount(), video.whole().duration(), video.declaredRate());
  }

  private static double rate(int frames, double duration, double declaredRate) {
    // A declared rate that gives the same duration has the digits that the rounded one has lost.
    boolean agrees = Math.abs(frames / declaredRate - duration) <= 1e-6;
    double rate = agrees ? declaredRate : frames / duration;
    return Math.max(1, Math.rint(rate * 1e6)) / 1e6;
  }

  /**
   * Returns a clip whose times follow from its frame numbers, as if the rate were steady.
   *
   * @param offset the number that the clock gives to frame 0
   */
  static Clip timed(int[] frames, VideoInfo video, double rate, int offset) {
    return Clip.of(frames)
        .withModelTiming(
            Arrays.stream(frames).mapToDouble(frame -> (offset + frame) / rate).toArray(),
            (double) frames.length / video.frameCount() * rate);
  }

  /** Returns a clip of images, which have no times of their own. */
  static Clip atRate(int[] images, double fps) {
    return Clip.of(images)
        .withModelTiming(
            IntStream.range(0, images.length).mapToDouble(i -> i / fps).toArray(), fps);
  }

  /** Returns a clip of all of a list of images, with the last twice if their count is odd. */
  static Clip allImages(VideoInfo images, Arguments arguments) throws VideoException {
    int count = images.frameCount();
    return atRate(Indices.all(images).paddedTo(count + count % 2).frames(), arguments.get(FPS));
  }

  /**
   * Returns how many frames to take, in whole pairs, if the video has enough for them.
   *
   * @param fewestPairs what {@code min_frames} comes to; the loaders round an odd one differently
   */
  static int evenCount(Arguments arguments, VideoInfo video, double rate, double fewestPairs)
      throws VideoException {
    double byRate = video.frameCount() / rate * arguments.get(FPS) / 2;
    int most = Math.min(arguments.get(MAX_FRAMES), video.frameCount()) / 2;
    long pairs =
        arguments
            .find(NFRAMES)
            .map(asked -> (long) Math.rint(asked / 2.0))
            .orElse((long) Math.min(Math.max(byRate, fewestPairs), most));
    if (pairs < 1) {
      throw noPair(video, 2 * pairs);
    }
    if (2 * pairs > video.frameCount()) {
      throw Indices.tooShort(video, 2 * pairs + "; lower nframes");
    }
    return (int) (2 * pairs);
  }

  /** Returns the side of a token, which is two patches. */
  static int tokenSide(int patch) {
    return (int) Math.min(Integer.MAX_VALUE, 2L * patch);
  }

  /** Returns the least area of a frame, given that of a token. */
  static double leastArea(Arguments arguments, double token) {
    return arguments.find(MIN_PIXELS).map(Double::valueOf).orElse(MIN_FRAME_TOKENS * token);
  }

  /** Returns the least that a budget may leave for a frame. */
  static long leastBudget(double minPixels) {
    return (long) (minPixels * 1.05);
  }

  static VideoException noPair(VideoInfo video, long count) {
    return new VideoException(
        Reason.TOO_SHORT,
        "its %s frames give a clip of %s, but Qwen needs two; raise nframes or min_frames, or take a longer video"
            .formatted(video.frameCount(), count));
  }
}
