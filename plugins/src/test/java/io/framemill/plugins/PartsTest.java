package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Picker;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The general samplers and resizes, and the random modes of the recipes. */
class PartsTest {
  private static final Size WIDE = new Size(90, 160);
  private static final VideoInfo VIDEO =
      VideoInfo.atRate(WIDE, 100, 25).keyframes(new int[] {0, 40, 80}).build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "first-frame|[0]",
        "keyframes|[0, 40, 80]",
        "indices at=5,0,5|[5, 0, 5]",
        "uniform frames=4|[0, 33, 66, 99]",
        "fps rate=1|[0, 25, 50, 75]",
        "sakuga frames=3 jump=10 window=30 start=5|[5, 15, 24, 34]"
      })
  void samplersTakeTheFramesTheyName(String spec, String frames) throws VideoException {
    assertThat(Fixtures.clips(spec, VIDEO)).singleElement().hasToString(frames);
  }

  @Test
  void fpsTakesTheFrameOnScreen() throws VideoException {
    VideoInfo uneven = VideoInfo.builder(WIDE, new double[] {0, 0.1, 0.2, 1.4, 1.5}, 2).build();
    assertThat(Fixtures.clips("fps rate=2", uneven).get(0).frames()).containsExactly(0, 2, 2, 4);
  }

  @ParameterizedTest
  @CsvSource({"30, 30, 1000", "30, 10, 1000", "24, 12, 1000", "60, 15, 1000", "45, 45, 600"})
  void fpsTakesTheSameFramesWhereTimesWereRounded(int rate, int wanted, int clock)
      throws VideoException {
    double[] rounded =
        IntStream.rangeClosed(0, 200)
            .mapToDouble(frame -> Math.rint((double) frame * clock / rate) / clock)
            .toArray();
    VideoInfo stored = VideoInfo.builder(WIDE, Arrays.copyOf(rounded, 200), rounded[200]).build();
    VideoInfo exact = VideoInfo.atRate(WIDE, 200, rate).build();
    for (int from = 0; from < 6; from++) {
      assertThat(Fixtures.clips("fps rate=" + wanted, stored.slice(from, 50 + 2 * from)))
          .isEqualTo(Fixtures.clips("fps rate=" + wanted, exact.slice(from, 50 + 2 * from)));
    }
  }

  @Test
  void fpsDoesNotTakeAFrameThatIsTrulyAMomentLate() throws VideoException {
    assertThat(
            Fixtures.clips("fps rate=2", VideoInfo.atRate(WIDE, 40, 30000 / 1001.0).build())
                .get(0)
                .frames())
        .containsExactly(0, 14, 29);
  }

  @Test
  void scenesGivesAClipForEachShotThatIsLongEnough() throws VideoException {
    Picker picker = ((Plan.ByContent) Fixtures.plan("scenes frames=2", VIDEO, 0)).picker();
    for (int frame = 0; frame < 100; frame++) {
      byte[] pixels = new byte[(int) (3 * WIDE.area())];
      Arrays.fill(pixels, (byte) (frame < 30 ? frame : frame < 33 ? 255 : frame < 70 ? 120 : 0));
      picker.inspect(frame, Frame.of(RgbImage.packed(WIDE, pixels)));
    }
    assertThat(picker.pick()).hasToString("[[0, 29], [30, 69], [70, 99]]");
  }

  @Test
  void randomModesStayWithinTheirRulesAndVaryWithTheSeed() throws VideoException {
    Set<Integer> vjepaStarts = new TreeSet<>();
    Set<Integer> sakugaStarts = new TreeSet<>();
    Set<Integer> mingSeconds = new TreeSet<>();
    for (int seed = 0; seed < 500; seed++) {
      vjepaStarts.add(first("vjepa2 random=true", seed)[0]);
      sakugaStarts.add(first("sakuga", seed)[0]);
      mingSeconds.add(first("ming-v1 sample=random nframes=10", seed)[1]);
      assertThat(first("ming-v1 sample=random nframes=80 max_frames=80", seed))
          .hasSize(80)
          .isSorted()
          .doesNotHaveDuplicates();
    }
    assertThat(vjepaStarts).containsExactlyElementsOf(IntStream.range(0, 36).boxed().toList());
    assertThat(sakugaStarts)
        .containsExactlyElementsOf(IntStream.rangeClosed(0, 39).boxed().toList());
    assertThat(mingSeconds).containsExactlyElementsOf(IntStream.range(10, 19).boxed().toList());
  }

  private static int[] first(String spec, int seed) throws VideoException {
    return ((Plan.Fixed) Fixtures.plan(spec, VIDEO, seed)).clips().get(0).frames();
  }

  @ParameterizedTest
  @CsvSource({
    "none, 90x160, 90x160, 0, 0",
    "fixed height=10 width=20, 10x20, 10x20, 0, 0",
    "short-side size=45, 45x80, 45x80, 0, 0",
    "short-side size=45 crop=40, 45x80, 40x40, 2, 20",
    "cover height=45 width=45, 45x80, 45x45, 0, 18",
    "contain height=80 width=80, 45x80, 80x80, -18, 0",
    "vjepa2, 256x455, 224x224, 16, 116"
  })
  void resizesScaleThenCut(String spec, String scaled, String output, int top, int left)
      throws VideoException {
    Resize resize = Fixtures.resize(spec, VIDEO, Clip.of(0));
    assertThat(resize.scaled()).hasToString(scaled);
    assertThat(resize.output()).hasToString(output);
    assertThat(resize.views()).containsExactly(new Resize.Corner(top, left));
  }

  @Test
  void absurdRequestsAreRefusedBeforeAnyAllocation() {
    assertThat(Fixtures.reasonOf(() -> Fixtures.clips("uniform frames=2000000000", VIDEO)))
        .isEqualTo(Reason.TOO_LARGE);
    assertThat(Fixtures.reasonOf(() -> Fixtures.clips("fps rate=1e30", VIDEO)))
        .isEqualTo(Reason.TOO_LARGE);
    assertThat(
            Fixtures.reasonOf(
                () -> Fixtures.resize("fixed height=99999 width=99999", VIDEO, Clip.of(0))))
        .isEqualTo(Reason.TOO_LARGE);
  }

  @ParameterizedTest
  @CsvSource({
    "1080, 1920, 480x832, 480x853",
    "1920, 1080, 832x480, 853x480",
    "600, 700, 624x624, 624x728",
    "200, 200, 256x256, 256x256"
  })
  void bucketsCoversTheSizeOfNearestAspectAndThenArea(
      int height, int width, String output, String scaled) throws VideoException {
    VideoInfo video = VideoInfo.atRate(new Size(height, width), 1, 30).build();
    Resize resize =
        Fixtures.resize("buckets sizes=256x256,480x832,832x480,624x624", video, Clip.of(0));
    assertThat(resize.output()).hasToString(output);
    assertThat(resize.scaled()).hasToString(scaled);
  }
}
