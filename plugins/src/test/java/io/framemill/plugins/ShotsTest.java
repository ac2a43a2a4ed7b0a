package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.TimeSpan;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShotsTest {
  private static final Size SIZE = new Size(4, 6);

  private static VideoInfo video(int frames, double rate) {
    return VideoInfo.atRate(SIZE, frames, rate).build();
  }

  /** A grey frame has no hue or saturation, so its score is a third of its change of level. */
  private static void show(Picker picker, int index, int level) throws VideoException {
    byte[] pixels = new byte[(int) (3 * SIZE.area())];
    Arrays.fill(pixels, (byte) level);
    picker.inspect(index, Frame.of(RgbImage.packed(SIZE, pixels)));
  }

  private static Picker picker(String words, VideoInfo video) throws VideoException {
    return ((Plan.ByContent) Fixtures.plan("shots " + words, video, 0)).picker();
  }

  private static Picker after(String words, int... levels) throws VideoException {
    Picker picker = picker(words, video(levels.length, 10));
    for (int frame = 0; frame < levels.length; frame++) {
      show(picker, frame, levels[frame]);
    }
    return picker;
  }

  @Test
  void contentCutsAtAnyScoreThatReachesItsThreshold() throws VideoException {
    int[] levels = {0, 81, 81, 161, 161, 0};
    assertThat(after("frames=1 detector=content", levels).cuts()).containsExactly(1, 5);
    assertThat(after("frames=1 detector=content threshold=20", levels).cuts())
        .containsExactly(1, 3, 5);
  }

  @Test
  void adaptiveCutsWhereAScoreStandsOutButNotAtEitherEnd() throws VideoException {
    assertThat(after("frames=1 detector=adaptive", 0, 0, 0, 45, 45, 45, 45, 89, 89, 89).cuts())
        .containsExactly(3);
    assertThat(after("frames=1 detector=adaptive", 0, 30, 60, 150, 180, 210).cuts())
        .containsExactly(3);
    assertThat(after("frames=1 detector=adaptive", 0, 30, 60, 147, 177, 207).cuts()).isEmpty();
    assertThat(after("frames=1 detector=adaptive", 0, 255, 255, 255, 255, 0, 0).cuts()).isEmpty();
  }

  @Test
  void aShortShotGivesNoClipAndIsNotJoinedToItsNeighbour() throws VideoException {
    int[] levels = {0, 0, 0, 0, 0, 0, 0, 99, 99, 200, 200, 200};
    assertThat(after("frames=3 detector=content", levels).pick())
        .hasToString("[[0, 1, 2], [9, 10, 11]]");
    assertThat(after("frames=3 detector=content per_shot=all", levels).pick())
        .hasToString("[[0, 1, 2], [3, 4, 5], [9, 10, 11]]");
    assertThat(Fixtures.reasonOf(after("frames=8 detector=content", levels)::pick))
        .isEqualTo(Reason.TOO_SHORT);
  }

  @Test
  void ticksStartWithTheirShotAndTakeTheFrameOnScreen() throws VideoException {
    List<Clip> clips =
        after("frames=3 fps=4 detector=content per_shot=2", 0, 200, 200, 200, 200, 200, 200).pick();
    assertThat(clips).hasToString("[[1, 3, 6]]");
    assertThat(clips.get(0).sampleFps()).hasValue(4);
    assertThat(clips.get(0).modelTimestamps().orElseThrow()).containsExactly(0.1, 0.35, 0.6);
    VideoInfo uneven = VideoInfo.builder(SIZE, new double[] {0, 0.01, 0.02, 3, 3.5}, 4).build();
    assertThat(Fixtures.clips("shots detector=none frames=2 fps=1 per_shot=all", uneven))
        .hasToString("[[0, 2], [2, 3]]");
  }

  @Test
  void aVideoThatIsTooShortWithoutCutsIsNotDecoded() {
    assertThat(Fixtures.reasonOf(() -> Fixtures.plan("shots fps=16", video(150, 30), 0)))
        .isEqualTo(Reason.TOO_SHORT);
    assertThat(
            Fixtures.reasonOf(() -> Fixtures.plan("shots fps=1e9 per_shot=all", video(9, 30), 0)))
        .isEqualTo(Reason.TOO_LARGE);
  }

  @Test
  void theGuessFollowsTheDuration() throws VideoException {
    VideoInfo film = video(7200 * 24, 24);
    assertThat(picker("fps=16 per_shot=all", film).guess()).hasSize(7200 * 16 / 81);
    assertThat(picker("fps=16", film).guess()).hasSize(720);
  }

  @Test
  void itAsksForNoMoreFramesToBeHeldThanAClipAndTheDetectorNeed() throws VideoException {
    Picker picker = picker("frames=5 fps=4 per_shot=all", video(300, 10));
    for (int frame = 0; frame < 300; frame++) {
      show(picker, frame, frame / 37 % 2 * 200);
      Picker.Progress progress = picker.progress().orElseThrow();
      assertThat(IntStream.rangeClosed(0, frame).filter(progress.mayPick()))
          .hasSizeLessThan(frame % 37 < 8 ? 13 : 7);
    }
    assertThat(picker.cuts()).hasSize(8);
    assertThat(picker.pick())
        .hasSize(24)
        .allMatch(clip -> clip.frames()[0] / 37 == clip.frames()[4] / 37);
  }

  /**
   * Returns the cuts where levels change by some steps in turn, within a shot that changes by 12.
   */
  private static List<Integer> cutsAt(int... steps) throws VideoException {
    int[] levels = new int[24 + steps.length];
    for (int frame = 1; frame < levels.length; frame++) {
      int step = frame >= 12 && frame < 12 + steps.length ? steps[frame - 12] : 12;
      levels[frame] = levels[frame - 1] + (levels[frame - 1] > 127 ? -step : step);
    }
    return after("frames=1", levels).cuts();
  }

  @Test
  void theDefaultFindsCutsAroundStrayAndBlendedFrames() throws VideoException {
    assertThat(cutsAt(120)).containsExactly(12);
    assertThat(cutsAt(120, 60)).containsExactly(12, 13);
    assertThat(cutsAt(120, 12, 60)).containsExactly(12, 14);
    assertThat(cutsAt(90, 100, 80)).containsExactly(12, 13, 14);
    assertThat(cutsAt(42, 39)).containsExactly(12, 13);
    assertThat(after("frames=1", 0, 255, 255, 255, 255, 255, 255, 255).cuts()).containsExactly(1);
  }

  @Test
  void theDefaultLeavesAPanWhole() throws VideoException {
    assertThat(cutsAt(IntStream.range(0, 20).map(frame -> 90).toArray())).isEmpty();
    assertThat(cutsAt(IntStream.range(0, 24).map(frame -> frame % 2 * 90).toArray()))
        .hasSizeLessThan(3);
    assertThat(
            cutsAt(
                IntStream.range(0, 24)
                    .map(frame -> 12 + (int) (100 * Math.sin(frame * Math.PI / 24)))
                    .toArray()))
        .isEmpty();
  }

  @Test
  void anySectionsOfAnyFootageGiveWhatOneLookDoes() throws VideoException {
    Random random = new Random(32);
    for (int round = 0; round < 400; round++) {
      int[] levels = new int[40 + random.nextInt(160)];
      double[] times = new double[levels.length];
      for (int frame = 1; frame < levels.length; frame++) {
        int step = random.nextInt(12) == 0 ? random.nextInt(128) : random.nextInt(20);
        levels[frame] = levels[frame - 1] + (levels[frame - 1] > 127 ? -step : step);
        times[frame] = times[frame - 1] + (random.nextInt(80) == 0 ? 0.25 : 0.1);
      }
      VideoInfo video = VideoInfo.builder(SIZE, times, times[times.length - 1] + 0.1).build();
      String words =
          "frames=3 detector="
              + List.of("thorough", "adaptive", "content").get(round % 3)
              + List.of("", " fps=7", " fps=11").get(random.nextInt(3))
              + " per_shot="
              + List.of("1", "2", "all").get(random.nextInt(3));
      Picker whole = picker(words, video);
      List<Clip> clips = new ArrayList<>();
      List<Integer> cuts = new ArrayList<>();
      for (int from = 0, to; from < levels.length; from = to) {
        to = Math.min(levels.length, from + 1 + random.nextInt(60));
        Picker section = whole.section(new Span(from, to)).orElseThrow();
        for (int frame = from;
            frame < levels.length && (frame < to || section.needsMore());
            frame++) {
          show(section, frame, levels[frame]);
        }
        clips.addAll(section.pick());
        cuts.addAll(section.cuts());
      }
      for (int frame = 0; frame < levels.length; frame++) {
        show(whole, frame, levels[frame]);
      }
      assertThat(clips).as("round %s", round).isEqualTo(whole.pick());
      assertThat(cuts).as("round %s", round).isEqualTo(whole.cuts());
    }
  }

  @Test
  void thereAreNoSectionsWhereTwoClipsCouldStartOnOneFrame() throws VideoException {
    assertThat(picker("frames=2 fps=30 per_shot=all", video(99, 10)).section(new Span(0, 9)))
        .isEmpty();
  }

  @Test
  void aChangeOfHueAloneIsACut() throws VideoException {
    // OpenCV's hues are 0 for red, 60 for green and 150 for magenta.
    int[] colours = {0xff0000, 0x00ff00, 0xff0000, 0xff00ff, 0xff0000, 0xff8080};
    Picker picker = picker("frames=1 detector=content", video(colours.length, 10));
    for (int frame = 0; frame < colours.length; frame++) {
      byte[] pixels = new byte[(int) (3 * SIZE.area())];
      for (int at = 0; at < pixels.length; at++) {
        pixels[at] = (byte) (colours[frame] >> (16 - 8 * (at % 3)));
      }
      picker.inspect(frame, Frame.of(RgbImage.packed(SIZE, pixels)));
    }
    assertThat(picker.cuts()).containsExactly(3, 4, 5);
  }

  @Test
  void eachShotGetsTheLongestLengthsThatFit() throws VideoException {
    int[] levels = {0, 0, 0, 0, 0, 0, 0, 0, 99, 200, 200, 0, 0, 0, 0};
    assertThat(after("frames=5,2,3 detector=content", levels).pick())
        .hasToString("[[0, 1, 2, 3, 4], [9, 10], [11, 12, 13]]");
    assertThat(after("frames=2,3,5 detector=content per_shot=all", levels).pick())
        .hasToString("[[0, 1, 2, 3, 4], [5, 6, 7], [9, 10], [11, 12, 13]]");
    Clip rest =
        Fixtures.clips("shots frames=33,49,81 fps=16 detector=none per_shot=all", video(255, 30))
            .get(1);
    assertThat(rest.length()).isEqualTo(49);
    assertThat(rest.span()).contains(new TimeSpan(81 / 16.0, 49 / 16.0));
  }

  @Test
  void nearestDoublesNoFirstFrameOfAFilm() throws VideoException {
    VideoInfo film = video(48, 24_000 / 1001.0);
    assertThat(Fixtures.clips("shots frames=4 fps=24 detector=none", film))
        .hasToString("[[0, 0, 1, 2]]");
    assertThat(
            Fixtures.clips("shots frames=48 fps=24 detector=none nearest=true", film)
                .get(0)
                .frames())
        .isEqualTo(IntStream.range(0, 48).toArray());
  }
}
