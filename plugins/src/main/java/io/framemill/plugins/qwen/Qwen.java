package io.framemill.plugins.qwen;

import io.framemill.plugins.sample.Indices;
import io.framemill.plugins.sample.SteadyClock;
import io.framemill.spi.Arguments;
import io.framemill.spi.Clip;
import io.framemill.spi.Parameter;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Map;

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

  /** Returns a clip of all of a list of images, with the last twice if their count is odd. */
  static Clip allImages(VideoInfo images, Arguments arguments) throws VideoException {
    int count = images.frameCount();
    return SteadyClock.atRate(
        Indices.all(images).paddedTo(count + count % 2).frames(), arguments.get(FPS));
  }

  /** Returns the count of frames as a processor's fields give it. */
  static Map<String, String> frameSettings(Arguments arguments) {
    return arguments
        .find(NFRAMES)
        .map(count -> Map.of("num_frames", count.toString()))
        .orElseGet(
            () ->
                Map.of(
                    "fps",
                    arguments.get(FPS).toString(),
                    "min_frames",
                    arguments.get(MIN_FRAMES).toString(),
                    "max_frames",
                    arguments.get(MAX_FRAMES).toString()));
  }

  /** Returns how many frames {@code qwen-vl-utils} takes, if the video has enough for them. */
  static int evenCount(Arguments arguments, VideoInfo video, double rate) throws VideoException {
    double fewestPairs = Math.ceil(arguments.get(MIN_FRAMES) / 2.0);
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

  private static VideoException noPair(VideoInfo video, long count) {
    return new VideoException(
        Reason.TOO_SHORT,
        "its %s frames give a clip of %s, but Qwen needs two; raise nframes or min_frames, or take a longer video"
            .formatted(video.frameCount(), count));
  }
}
