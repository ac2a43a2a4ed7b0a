package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.Clips;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.row.Row;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clips look like their source, have the rate that was asked for, and leave out what is lost. */
class OrdinaryFootageTest {
  private static final Path SPECIAL = Run.VIDEOS.resolve("special");
  private static final String ALL = "--sampler=all";
  private static final String MP4 = "--encoding=mp4";

  @TempDir Path folder;

  private Path job(String video, Object... flags) throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    Run.job(SPECIAL.resolve(video), out, flags).expect(0);
    return out;
  }

  private static Row first(Path out) throws IOException {
    return Written.at(out).verified().rows().get(0);
  }

  /** Exports a dataset of one clip, and reads that back. */
  private Row exported(Path out) throws IOException {
    Path clips = Files.createTempDirectory(folder, "clips");
    assertThat(Run.of("export", out, clips).expect(0).err()).doesNotContain("look flat");
    return first(job(clips.toString(), ALL));
  }

  private static double distance(Row one, Row other) {
    return IntStream.range(0, one.pixels().length)
        .map(at -> Math.abs((one.pixels()[at] & 0xff) - (other.pixels()[at] & 0xff)))
        .average()
        .orElseThrow();
  }

  @Test
  void hdrIsToneMappedWheneverItEndsAsMp4() throws IOException {
    Path flat = job("hdr.mp4", ALL);
    Row mapped = first(job("hdr.mp4", ALL, "--hdr=tonemap"));
    double apart = distance(first(flat), mapped);
    assertThat(first(job("hdr.mp4", ALL, MP4)).files())
        .containsExactlyElementsOf(first(job("hdr.mp4", ALL, MP4, "--hdr=tonemap")).files());
    assertThat(distance(exported(flat), mapped)).isLessThan(apart / 2);
  }

  @Test
  void pixelsAreSquaredWheneverTheyEndAsMp4() throws IOException {
    assertThat(first(job("wide-pixels.mp4", ALL, MP4)).header().size())
        .isEqualTo(new Size(64, 144));
    assertThat(exported(job("wide-pixels.mp4", ALL)).header().size()).isEqualTo(new Size(64, 144));
    String cover = "--resize=cover height=48 width=48";
    Path squashed = job("wide-pixels.mp4", ALL, cover);
    Row square = first(job("wide-pixels.mp4", ALL, cover, "--squarePixels"));
    assertThat(exported(squashed).header().size()).isEqualTo(new Size(48, 48));
    assertThat(distance(exported(squashed), square))
        .isLessThan(distance(first(squashed), square) / 2);
    assertThat(
            exported(job("wide-pixels.mp4", ALL, "--resize=fixed height=32 width=32"))
                .header()
                .size())
        .isEqualTo(new Size(32, 32));
  }

  @Test
  void theSummaryNamesAWarningsCause() {
    Run.job(SPECIAL.resolve("wide-pixels.mp4"), folder, ALL)
        .expect(0, "such as wide-pixels.mp4: its pixels are not square");
  }

  @Test
  void aDatasetGoesOnWithTheDefaultsThatItWasMadeWith() throws IOException {
    Path input = SPECIAL.resolve("wide-pixels.mp4");
    Path out =
        job(
            "wide-pixels.mp4",
            "--sampler=shots frames=2 detector=adaptive",
            "--resize=none kernel=auto",
            MP4,
            "--hdr=keep",
            "--squarePixels=false");
    Run.job(input, out, "--sampler=shots frames=2", MP4).expect(0);
    assertThat(first(out).header().size().width()).isEqualTo(96);
    Run.of("export", out, folder.resolve("clips")).expect(0, "look flat or out of shape");
    Run.job(input, out, "--sampler=shots frames=2", MP4, "--squarePixels")
        .expect(2, "--squarePixels is 'false' there");
    Run.job(input, out, "--sampler=shots frames=2", MP4, "--overwrite").expect(0);
    assertThat(Written.at(out).dataset().descriptor().orElseThrow().settings())
        .containsEntry("hdr", "tonemap")
        .containsEntry("resize", "none kernel=swscale-bicubic")
        .containsEntry("sampler", "shots frames=2 detector=thorough per_shot=1");
  }

  @ParameterizedTest
  @CsvSource({
    "fps rate=16, 16",
    "wan frames=13 fps=16, 16",
    "wan frames=5, 30",
    "shots frames=5, 30"
  })
  void aClipHasTheRateThatWasAskedFor(String sampler, double rate) throws IOException {
    assertThat(first(job("30-a-second.mkv", "--sampler=" + sampler)).header().sampleFps())
        .isEqualTo(rate);
  }

  @ParameterizedTest
  @CsvSource({
    "lost-segment.ts, shots frames=15 fps=10 per_shot=all, 2",
    "lost-segment.ts, shots frames=15 per_shot=all detector=none, 2",
    "lost-segment.mp4, shots frames=15 fps=10 per_shot=all, 2",
    "lost-segment.ts, fps rate=10, 1"
  })
  void aLostSegmentIsNoFrozenClip(String video, String sampler, int clips) throws IOException {
    List<Row> rows = Written.at(job(video, "--sampler=" + sampler)).rows();
    assertThat(rows)
        .hasSize(clips)
        .allSatisfy(row -> assertThat(row.header().frameIndices()).doesNotHaveDuplicates());
    assertThat(rows.get(clips - 1).header().timestamps()[clips == 1 ? 20 : 0])
        .isCloseTo(4, within(1e-6));
  }

  @Test
  void qwenTakesARangesLastFrameAndCountsFromTheVideosStart() throws IOException {
    Path list =
        Written.manifest(
            folder,
            "{'video': '%s', 'start': 0.51, 'end': 1.5}"
                .formatted(SPECIAL.resolve("../sound/h264.mp4")));
    Row row = first(job(list.toString(), "--recipe=qwen-vl", "--fuse=false"));
    assertThat(row.header().frameIndices()).containsExactly(13, 21, 28, 36);
    assertThat(row.header().modelTimestamps()[3]).isCloseTo(1.5, within(1e-3));
  }

  @Test
  void anAnimatedWebpIsNeverTakenForAStill() throws IOException {
    Path out = folder.resolve("webp");
    Run.job(Run.VIDEOS.resolve("special/animated.webp"), out, ALL, Run.MAY_FAIL)
        .expect(0, "1 failed");
    assertThat(Written.at(out).rows()).isEmpty();
  }

  @Test
  void framesOfAnotherSizeAreBroughtToThatOfTheFirst() throws Exception {
    assertThat(
            Clips.read(
                    Run.VIDEOS.resolve("sound/h264-size-changes.ts").toString(),
                    "--sampler=indices at=0,60")
                .get(0)
                .pixels()
                .shape())
        .containsExactly(2, 64, 96, 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cover height=90 width=86", "contain height=90 width=86"})
  void anMp4ThatSkipsRgbIsTheSameInStepsAndLooksAsOneThatDoesNot(String resize) throws Exception {
    List<Row> rows = new ArrayList<>();
    for (String[] flags :
        new String[][] {
          {"--resize=" + resize},
          {"--resize=" + resize, "--fuse=false"},
          {"--resize=" + resize + " kernel=pillow-bicubic"}
        }) {
      Path out = folder.resolve("out-" + rows.size());
      Run.job(Run.SAMPLES.resolve("zoom.mp4"), out, "--sampler=uniform frames=3", MP4, flags)
          .expect(0);
      rows.add(first(out));
    }
    assertThat(rows.get(1).files().get(0)).isEqualTo(rows.get(0).files().get(0));
    List<byte[]> pictures = new ArrayList<>();
    for (Row row : List.of(rows.get(0), rows.get(2))) {
      new Mp4Encoding()
          .pictures(
              row,
              new int[] {1},
              TensorFormat.bytes(row.header().layout()),
              (slot, frame) -> pictures.add(frame.rgb().toBytes()));
    }
    assertThat(
            IntStream.range(0, pictures.get(0).length)
                .map(at -> Math.abs((pictures.get(0)[at] & 0xff) - (pictures.get(1)[at] & 0xff)))
                .average()
                .orElseThrow())
        .isLessThan(4);
  }
}
