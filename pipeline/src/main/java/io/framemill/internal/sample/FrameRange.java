package io.framemill.internal.sample;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Words;
import io.framemill.spi.Reason;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the frames that a row's range of seconds means. */
final class FrameRange {
  private static final double SAME_INSTANT = 1e-6;

  /** The most by which a container's clock, Matroska's or QuickTime's, moves a frame's time. */
  private static final double CONTAINER_ROUNDING = 0.001;

  /** Containers round their lengths, and annotators their times. */
  private static final double END_SLACK_SECONDS = 1;

  /** Annotations were often timed on a copy that was up to this much longer. */
  private static final double USUAL_EXCESS_SECONDS = 2;

  /** A file this close to its range's length was trimmed to it already. */
  private static final double SAME_LENGTH_SECONDS = 0.15;

  private FrameRange() {}

  /** Returns the frames that start within a range, which is cut off at the video's end. */
  static Span of(VideoInfo video, @Nullable Double givenStart, @Nullable Double givenEnd)
      throws VideoException {
    double start = requireNonNullElse(givenStart, 0.0);
    double end = requireNonNullElse(givenEnd, video.duration());
    int from = frameAt(video, start);
    int to = givenEnd == null ? video.frameCount() : frameAt(video, end);
    // A range so narrow that both ends are one frame's time asks for that frame.
    if (to == from && start < end && from < firstFrameFrom(video, end)) {
      to++;
    }
    if (start < 0 || to <= from || meansAnotherFile(start, end, video.duration())) {
      throw new VideoException(
          Reason.BAD_RANGE,
          "the range from %s s to %s s %s its %s s; if the file was already trimmed, pass --columns='start= end='"
              .formatted(
                  Words.number(start),
                  Words.number(end),
                  to <= from ? "holds no frame of" : "does not lie within",
                  Words.number(video.duration())));
    }
    return new Span(from, to);
  }

  /** Returns what a user should know of a range that ends well past its video. */
  static Optional<String> warning(VideoInfo video, @Nullable Double end) {
    return end != null && end > video.duration() + END_SLACK_SECONDS + SAME_INSTANT
        ? Optional.of(
            "its range was cut off at the video's end, %s s early"
                .formatted(Words.number(Math.rint((end - video.duration()) * 100) / 100)))
        : Optional.empty();
  }

  /** A file that was trimmed to its range already is as long as that, or lacks most of it. */
  private static boolean meansAnotherFile(double start, double end, double duration) {
    double excess = end - duration;
    if (excess <= END_SLACK_SECONDS + SAME_INSTANT) {
      return false;
    }
    // A trim without encoding starts at a keyframe, so the further out, the less exact it need be.
    boolean asLong =
        Math.abs(end - start - duration)
            <= Math.max(SAME_LENGTH_SECONDS, (excess - USUAL_EXCESS_SECONDS) / 2);
    return asLong || excess > Math.max(Math.min(USUAL_EXCESS_SECONDS, duration), (end - start) / 2);
  }

  /** Returns the frame whose time this is but for rounding, or else the first after it. */
  private static int frameAt(VideoInfo video, double seconds) {
    int next = firstFrameFrom(video, seconds);
    if (next == 0) {
      return 0;
    }
    double past = seconds - video.timestamp(next - 1);
    double ahead = (next < video.frameCount() ? video.timestamp(next) : video.duration()) - seconds;
    return past <= roundingOf(seconds) && past < ahead ? next - 1 : next;
  }

  /** A time such as 3.8 may be hundredths that lost a zero. Whole seconds are taken as chosen. */
  private static double roundingOf(double seconds) {
    int decimals = BigDecimal.valueOf(seconds).stripTrailingZeros().scale();
    boolean hundredths = decimals == 1 || decimals == 2;
    // Tables often keep times as 32-bit floats.
    double unit = Math.max(hundredths ? 0.01 : 0.001, Math.ulp((float) seconds));
    return unit / 2 + CONTAINER_ROUNDING;
  }

  private static int firstFrameFrom(VideoInfo video, double seconds) {
    return (int)
        IntStream.range(0, video.frameCount())
            .takeWhile(frame -> video.timestamp(frame) < seconds - SAME_INSTANT)
            .count();
  }
}
