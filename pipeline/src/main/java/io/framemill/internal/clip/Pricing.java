package io.framemill.internal.clip;

import io.framemill.internal.Words;
import io.framemill.internal.format.RawEncoding;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.format.ShardFormat;
import io.framemill.spi.Clip;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says what a video's clips come to, in rows, bytes and work, without decoding them. */
final class Pricing {
  private static final long MAX_VIDEO_BYTES = 1L << 40;

  /**
   * A plan that looks at content, and makes no guess, is priced as a clip of so many candidates at
   * most.
   */
  private static final int GUESSED_FRAMES = 64;

  /** Fewer clips leave a cut no room to move. */
  private static final int MANY_CLIPS = 16;

  // What other work costs, in decoded pixels.
  private static final long COST_OF_A_VIDEO = 2_000_000;
  private static final long COST_OF_A_PICTURE = 20_000;

  private Pricing() {}

  static Estimate estimate(SampledVideo sampled, ClipSettings settings, ShardFormat format)
      throws VideoException, IOException {
    List<Clip> clips = sampled.clipsOrCandidates();
    int[] decoded = sampled.framesOf(clips);
    boolean fixed = sampled.plan() instanceof Plan.Fixed;
    List<Clip> guess = sampled.guess();
    if (!fixed) {
      clips =
          guess.isEmpty()
              ? List.of(
                  Clip.of(
                      Arrays.copyOf(
                          clips.get(0).frames(), Math.min(GUESSED_FRAMES, clips.get(0).length()))))
              : guess;
    }
    sampled.request().checkText();
    long textBytes = format.textBytes(sampled.metadata());
    long rows = 0;
    long bytes = 0;
    for (Clip clip : clips) {
      RowHeader whole = sampled.header(clip, sampled.resize(clip), 0, clips.size());
      long views = whole.position().views();
      rows += views * sampled.parts(whole).size();
      bytes +=
          views
              * whole.frames()
              * (whole.frameBytes() + (sampled.hasMasks() ? whole.size().area() : 0));
      if (settings.encoding().estimate(bytes) + rows * textBytes > MAX_VIDEO_BYTES) {
        throw new VideoException(
            Reason.TOO_LARGE,
            "its rows would be above the limit of "
                + Words.bytes(MAX_VIDEO_BYTES)
                + " for one video; take fewer or smaller frames");
      }
    }
    long pictures = sampled.video().picturesToDecode(decoded);
    long cost =
        COST_OF_A_VIDEO
            + (pictures + decoded.length + sampled.framesOf(guess).length)
                * (sampled.seen().size().area() + COST_OF_A_PICTURE)
            + bytes
            + rows * textBytes;
    return new Estimate(
        sampled.digest(),
        sampled.file().checksum(sampled.request(), sampled.video()),
        fixed ? clips.size() : 1,
        guess.isEmpty() ? null : guess.size(),
        rows,
        settings.encoding().estimate(bytes) + rows * textBytes,
        fixed
            && settings.encoding() instanceof RawEncoding
            && settings.curation().rules().isEmpty(),
        cost,
        sampled.file().takeBytesRead(),
        !fixed || clips.size() < MANY_CLIPS ? null : cheapCuts(sampled, clips),
        savings(sampled, pictures, cost));
  }

  /** A piece decodes from the keyframe before its first clip, as the piece before it did too. */
  private static List<Integer> cheapCuts(SampledVideo sampled, List<Clip> clips) {
    Keyframes keyframes = new Keyframes(sampled.seen());
    int[] keyframesBefore =
        clips.stream().mapToInt(clip -> keyframes.countUpTo(clip.frames()[0])).toArray();
    return IntStream.range(1, clips.size())
        .filter(clip -> keyframesBefore[clip] != keyframesBefore[clip - 1])
        .boxed()
        .toList();
  }

  private static @Nullable Savings savings(SampledVideo sampled, long pictures, long cost)
      throws VideoException, IOException {
    Map<String, Long> advice =
        sampled.video().speedAdvice().map(text -> Map.of(text, cost)).orElse(Map.of());
    Optional<int[]> exact = sampled.exactFrames();
    if (exact.isPresent()) {
      return new Savings(pictures, sampled.video().picturesToDecode(exact.get()), advice);
    }
    return advice.isEmpty() ? null : new Savings(0, 0, advice);
  }
}
