package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.plugins.images.ImagesDecoder;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.plugins.kernel.SwscaleKernel;
import io.framemill.plugins.sample.Previews;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Kernel;
import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwkwardVideosTest {
  private record Options(DecodeOptions.Hdr hdr, boolean squarePixels, boolean salvage)
      implements DecodeOptions {}

  private static final DecodeOptions SALVAGE = new Options(DecodeOptions.Hdr.KEEP, false, true);

  @TempDir Path folder;

  static List<Path> sound() {
    return Fixtures.files("videos/sound");
  }

  static List<Path> damaged() {
    return Fixtures.files("videos/damaged");
  }

  private static Video open(Path file, DecodeOptions options) throws VideoException, IOException {
    return new FfmpegDecoder().open(Fixtures.source(file), options);
  }

  private static Video open(String name) throws VideoException, IOException {
    return open(Fixtures.video(name), DecodeOptions.DEFAULTS);
  }

  private static Reason verdictOn(Path file) {
    return Fixtures.reasonOf(
        () -> {
          try (Video video = open(file, DecodeOptions.DEFAULTS)) {
            PlainDecode.planes(video, Fixtures.all(video));
          }
        });
  }

  @ParameterizedTest
  @MethodSource("sound")
  void eachFrameAloneAndAllTogetherAreThoseOfASequentialDecode(Path file) throws Exception {
    List<ByteBuffer> expected = PlainDecode.of(file);
    for (DecodeOptions options : List.of(DecodeOptions.DEFAULTS, SALVAGE)) {
      try (Video video = open(file, options)) {
        assertThat(video.info().frameCount()).isEqualTo(expected.size());
        assertThat(video.info().warnings()).noneMatch(warning -> warning.contains("salvaged"));
        assertThat(PlainDecode.planes(video, Fixtures.all(video)).equals(expected)).isTrue();
        for (int frame = expected.size() - 1; frame >= 0; frame--) {
          assertThat(PlainDecode.planes(video, frame).get(0).equals(expected.get(frame)))
              .as("frame %d", frame)
              .isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h264.mp4",
        "h264.mkv",
        "h264.ts",
        "h264.flv",
        "h264.avi",
        "hevc-open-gop.mp4",
        "h264-open-gop.mkv",
        "av1.webm",
        "vp9.webm",
        "mpeg2.mpg",
        "prores.mov"
      })
  void theLastFrameNeedsOnlyItsOwnGroupOfPictures(String name) throws Exception {
    try (Video video = open("sound/" + name)) {
      assertThat(video.picturesToDecode(new int[] {47})).isLessThanOrEqualTo(16);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h264.mp4",
        "h264.mkv",
        "h264-late-start.ts",
        "h264-fragmented.mp4",
        "h264-audio-outlasts.mkv",
        "vp9-live.webm",
        "h264.avi",
        "h264.h264",
        "mpeg2.mpg",
        "wmv2.wmv",
        "h264-decoding-times.mp4"
      })
  void timesStartAtTheFirstFrame(String name) throws Exception {
    try (Video video = open("sound/" + name)) {
      assertThat(video.info().timestamp(47)).isCloseTo(47 / 24.0, within(0.002));
      assertThat(video.info().duration()).isCloseTo(2, within(0.002));
    }
  }

  @Test
  void unevenTimesAreKeptAndRestartsAreMadeUpWithAWarning() throws Exception {
    try (Video uneven = open("sound/h264-variable-rate.mp4");
        Video restarts = open("sound/h264-restarts.ts")) {
      assertThat(uneven.info().timestamp(13)).isCloseTo(15 / 24.0, within(1e-6));
      assertThat(uneven.info().warnings()).isEmpty();
      assertThat(restarts.info().timestamp(95)).isCloseTo(95 / 24.0, within(1e-3));
      assertThat(restarts.info().warnings()).singleElement().asString().contains("made up");
    }
  }

  @ParameterizedTest
  @MethodSource("damaged")
  void damageFailsTheVideoUnlessItIsSalvaged(Path file) throws Exception {
    assertThat(verdictOn(file)).isEqualTo(Reason.DAMAGED);
    try (Video video = open(file, SALVAGE)) {
      assertThat(video.info().warnings()).anyMatch(warning -> warning.contains("salvaged"));
      assertThat(PlainDecode.planes(video, Fixtures.all(video)))
          .hasSizeBetween(12, 48)
          .startsWith(PlainDecode.of(file).get(0));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h264-fragmented.mp4",
        "h264.mkv",
        "vp9.webm",
        "vp9-live.webm",
        "h264.avi",
        "mjpeg.avi",
        "h264.flv",
        "wmv2.wmv"
      })
  void aFileThatIsCutShortIsTruncatedUnlessItIsSalvaged(String name) throws Exception {
    byte[] whole = Files.readAllBytes(Fixtures.video("sound/" + name));
    Path cut = Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length * 3 / 4));
    assertThat(Fixtures.reasonOf(() -> open(cut, DecodeOptions.DEFAULTS)))
        .isEqualTo(Reason.TRUNCATED);
    try (Video video = open(cut, SALVAGE)) {
      assertThat(PlainDecode.planes(video, Fixtures.all(video)))
          .hasSizeBetween(12, 47)
          .startsWith(PlainDecode.of(Fixtures.video("sound/" + name)).get(0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"h264.mkv", "vp9.webm", "vp9-live.webm"})
  void aHoleInAMatroskaFileIsNoticedWhicheverFramesAreSampled(String name) throws Exception {
    byte[] bytes = Files.readAllBytes(Fixtures.video("sound/" + name));
    Arrays.fill(bytes, bytes.length / 2, bytes.length * 2 / 3, (byte) 0);
    Path holed = Files.write(folder.resolve(name), bytes);
    assertThat(Fixtures.reasonOf(() -> open(holed, DecodeOptions.DEFAULTS)))
        .isEqualTo(Reason.DAMAGED);
  }

  @Test
  void whatIsNoVideoSaysWhy() throws Exception {
    byte[] whole = Files.readAllBytes(Fixtures.video("sound/h264.mp4"));
    Files.copy(Fixtures.video("sound/h264.ts"), folder.resolve("secret.ts"));
    assertThat(verdictOn(Files.write(folder.resolve("empty.mp4"), new byte[0])))
        .isEqualTo(Reason.UNREADABLE);
    assertThat(
            verdictOn(
                Files.write(
                    folder.resolve("no-index.mp4"), Arrays.copyOf(whole, whole.length / 2))))
        .isEqualTo(Reason.UNREADABLE);
    assertThat(verdictOn(Fixtures.video("special/cover-art.m4a"))).isEqualTo(Reason.NO_VIDEO);
    String secret = folder.resolve("secret.ts").toString();
    for (String playlist :
        List.of(
            "ffconcat version 1.0\nfile " + secret + "\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" + secret + "\n#EXT-X-ENDLIST\n")) {
      assertThat(verdictOn(Files.writeString(folder.resolve(playlist.length() + ".mp4"), playlist)))
          .isEqualTo(Reason.UNREADABLE);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.mp4",
        "90.mp4",
        "180.mp4",
        "270.mp4",
        "0-mirrored.mov",
        "90-mirrored.mov",
        "180-mirrored.mov",
        "270-mirrored.mov"
      })
  void allEightOrientationsComeOutAsFfmpegShowsThem(String name) throws Exception {
    try (Video video = open("special/turned-" + name);
        Video still =
            new ImagesDecoder()
                .open(
                    Fixtures.source(Fixtures.video("special/turned-" + name + ".png")),
                    DecodeOptions.DEFAULTS)) {
      RgbImage expected = Fixtures.pictures(still, 0).get(0);
      assertThat(video.info().size())
          .isEqualTo(new Size(4 * expected.size().height(), 4 * expected.size().width()));
      for (Kernel kernel : List.of(OpenCvKernel.AREA, SwscaleKernel.AREA)) {
        try (Kernel.Scaler scaler = kernel.open(expected.size())) {
          video.read(
              new int[] {0},
              (index, frame) ->
                  assertThat(
                          Previews.difference(
                                  ((RgbImage) scaler.scale(frame)).toBytes(), expected.toBytes())
                              / (3 * expected.size().area()))
                      .isLessThan(15));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tv", "pc", "log", "wide"})
  void colourFollowsTheFramesMatrixAndRange(String range) throws Exception {
    try (Video video = open("special/c83c28-bt709-" + range + ".mp4")) {
      RgbImage picture = Fixtures.pictures(video, 0).get(0);
      assertThat(
              IntStream.range(0, 3)
                  .mapToDouble(
                      channel ->
                          picture.get(
                              picture.size().height() - 1, picture.size().width() - 1, channel))
                  .toArray())
          .containsExactly(new double[] {0xc8, 0x3c, 0x28}, within(3.0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mp4", "mkv", "ts", "late.mp4"})
  void colourTagsOfASkippedPartOutlastIt(String ending) throws Exception {
    Path file = Fixtures.video("special/retagged." + ending);
    try (Video video = new FfmpegDecoder().open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
      List<ByteBuffer> all = Fixtures.bytes(video, Fixtures.all(video));
      assertThat(video.picturesToDecode(new int[] {60})).isOne();
      assertThat(Fixtures.bytes(video, 60)).containsExactly(all.get(60));
      assertThat(Fixtures.bytes(video, 13, 48)).containsExactly(all.get(13), all.get(48));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"264.mp4", "264.ts", "265.ts"})
  void aFrameOfAJoinedFileHasOneColourHoweverItIsReached(String ending) throws Exception {
    try (Video video = open("special/tagged-between-" + ending)) {
      List<ByteBuffer> all = Fixtures.bytes(video, Fixtures.all(video));
      assertThat(IntStream.range(0, all.size()))
          .allSatisfy(
              frame ->
                  assertThat(Fixtures.bytes(video, frame).get(0).equals(all.get(frame)))
                      .as("frame %s", frame)
                      .isTrue());
    }
  }

  @Test
  void aRepeatOfTheContainersSettingsIsNoChangeOfTags() throws Exception {
    Blob file = Blob.of(Fixtures.video("special/retagged.mp4"));
    try (PacketCursor cursor = new PacketCursor(file, DecodeOptions.DEFAULTS)) {
      Packets packets = cursor.scan(false).packets();
      assertThat(packets.has(0, Packets.Trait.CONFIGURES)).isTrue();
      assertThat(IntStream.range(0, 72).filter(it -> packets.has(it, Packets.Trait.RETAGS)))
          .containsExactly(24, 48);
    }
  }

  @Test
  void widePixelsAreKeptWithAWarningOrStretched() throws Exception {
    try (Video kept = open("special/wide-pixels.mp4");
        Video square =
            open(
                Fixtures.video("special/wide-pixels.mp4"),
                new Options(DecodeOptions.Hdr.KEEP, true, false))) {
      assertThat(kept.info().size()).isEqualTo(new Size(64, 96));
      assertThat(kept.info().warnings()).singleElement().asString().contains("--squarePixels");
      assertThat(Fixtures.pictures(square, 0).get(0).size())
          .isEqualTo(square.info().size())
          .isEqualTo(new Size(64, 144));
      assertThat(square.info().warnings()).isEmpty();
    }
  }

  @Test
  void hdrIsKeptWithAWarningOrMappedOrRejected() throws Exception {
    Path file = Fixtures.video("special/hdr.mp4");
    try (Video kept = open(file, DecodeOptions.DEFAULTS);
        Video mapped = open(file, new Options(DecodeOptions.Hdr.TONEMAP, false, false))) {
      assertThat(kept.info().warnings()).singleElement().asString().contains("--hdr");
      assertThat(mapped.info().warnings()).isEmpty();
      assertThat(Fixtures.bytes(mapped, 0, 1))
          .hasSize(2)
          .doesNotContainAnyElementsOf(Fixtures.bytes(kept, 0, 1));
    }
    assertThat(
            Fixtures.reasonOf(
                () -> open(file, new Options(DecodeOptions.Hdr.REJECT, false, false))))
        .isEqualTo(Reason.UNSUPPORTED_CODEC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"h264-edit-list.mp4", "hevc-open-gop.ts", "vp8-hidden-frames.webm", "mpeg4.avi"})
  void javaCvAgrees(String name) throws Exception {
    try (Video video = open("sound/" + name);
        Video second =
            new JavaCvDecoder()
                .open(Fixtures.source(Fixtures.video("sound/" + name)), DecodeOptions.DEFAULTS)) {
      assertThat(
              Fixtures.bytes(second, Fixtures.all(second))
                  .equals(Fixtures.bytes(video, Fixtures.all(video))))
          .isTrue();
    }
  }
}
