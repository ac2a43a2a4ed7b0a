package io.framemill.internal.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ToleranceTest {
  /** Moves frames of a video of 400 frames at 10 a second. */
  private static int[] move(int[] keyframes, double seconds, int... wanted) {
    VideoInfo video = VideoInfo.atRate(new Size(1, 1), 400, 10).keyframes(keyframes).build();
    return new Tolerance(video, new Span(0, 400), seconds).move(wanted);
  }

  @Test
  void takesTheNearestKeyframeInReachOrElseTheEarliestFrame() {
    int[] keyframes = {0, 100, 120, 150, 300};
    assertThat(move(keyframes, 2, 20, 108, 200, 285)).containsExactly(0, 100, 180, 300);
  }

  @Test
  void timesInWholeMicrosecondsGiveTheSameChoice() {
    double[] times = IntStream.range(0, 400).mapToDouble(i -> 1_000_000L * i / 24 / 1e6).toArray();
    int[] keyframes = IntStream.range(0, 20).map(i -> 20 * i).toArray();
    Size size = new Size(1, 1);
    VideoInfo exact = VideoInfo.atRate(size, 400, 24).keyframes(keyframes).build();
    VideoInfo rounded = VideoInfo.builder(size, times, 17).keyframes(keyframes).build();
    Span all = new Span(0, 400);
    for (int frame = 0; frame < 400; frame++) {
      for (double seconds : new double[] {0.25, 0.5}) {
        assertThat(new Tolerance(rounded, all, seconds).move(new int[] {frame}))
            .isEqualTo(new Tolerance(exact, all, seconds).move(new int[] {frame}));
      }
    }
  }

  @Test
  void leavesAKeyframeToTheFrameThatHasNoOther() {
    assertThat(move(new int[] {0, 100, 120}, 2, 112, 135)).containsExactly(100, 120);
  }

  @Test
  void movesNoFrameForNothing() {
    assertThat(move(new int[] {0}, 1, 50, 100, 150)).containsExactly(50, 100, 140);
    assertThat(move(IntStream.range(0, 400).toArray(), 9, 7, 8, 90)).containsExactly(7, 8, 90);
    int[] all = IntStream.range(0, 400).toArray();
    assertThat(move(new int[] {0, 100}, 1000, all)).isEqualTo(all);
  }

  @Test
  void noOtherChoiceInReachIsCheaper() {
    Random random = new Random(20261226);
    for (int round = 0; round < 2000; round++) {
      double[] times = new double[24];
      for (int frame = 1; frame < times.length; frame++) {
        times[frame] = times[frame - 1] + random.nextInt(1, 4);
      }
      int[] keyframes = random.ints(random.nextInt(6), 0, 24).sorted().distinct().toArray();
      VideoInfo video = VideoInfo.builder(new Size(1, 1), times, 99).keyframes(keyframes).build();
      Span range = new Span(random.nextInt(5), 24 - random.nextInt(5));
      int[] wanted = random.ints(4, range.from(), range.to()).sorted().distinct().toArray();
      int seconds = random.nextInt(1, 12);

      int[] moved = new Tolerance(video, range, seconds).move(wanted);

      assertThat(moved).hasSameSizeAs(wanted).isSorted().doesNotHaveDuplicates();
      int pictures = 0;
      for (int i = 0; i < moved.length; i++) {
        assertThat(moved[i]).isBetween(range.from(), range.to() - 1);
        assertThat(Math.abs(times[moved[i]] - times[wanted[i]])).isLessThanOrEqualTo(seconds);
        pictures += cost(keyframes, i == 0 ? -1 : moved[i - 1], moved[i]);
      }
      assertThat(pictures).isEqualTo(cheapest(video, range, seconds, wanted, -1));
    }
  }

  private static int cost(int[] keyframes, int before, int frame) {
    int keyframe = Arrays.stream(keyframes).filter(it -> it <= frame).max().orElse(0);
    return frame - Math.max(keyframe - 1, before);
  }

  /** Tries every choice. */
  private static int cheapest(VideoInfo video, Span range, int seconds, int[] wanted, int before) {
    if (wanted.length == 0) {
      return 0;
    }
    int[] rest = Arrays.copyOfRange(wanted, 1, wanted.length);
    return IntStream.range(Math.max(range.from(), before + 1), range.to())
        .filter(frame -> Math.abs(video.timestamp(frame) - video.timestamp(wanted[0])) <= seconds)
        .map(
            frame ->
                cost(video.keyframes(), before, frame)
                    + cheapest(video, range, seconds, rest, frame))
        .min()
        .orElse(1000);
  }
}
