package io.framemill.plugins.ffmpeg;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.plugins.Fixtures;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose container is cut, holed or holds more than one video. */
class ContainersTest {
  private static final DecodeOptions SALVAGE =
      new DecodeOptions() {
        @Override
        public boolean salvage() {
          return true;
        }
      };

  @TempDir Path folder;

  private static byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(Fixtures.video(name));
  }

  private static int find(byte[] bytes, String text, int from) {
    return new String(bytes, ISO_8859_1).indexOf(text, from);
  }

  private Video open(byte[] bytes, DecodeOptions options) throws VideoException, IOException {
    Path file = Files.write(Files.createTempFile(folder, "video", ""), bytes);
    return new FfmpegDecoder().open(Fixtures.source(file), options);
  }

  private void expectAllFramesOf(String name, Video video) throws VideoException, IOException {
    assertThat(
            PlainDecode.planes(video, Fixtures.all(video))
                .equals(PlainDecode.of(Fixtures.video(name))))
        .as("the frames of %s", name)
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "sound/mpeg4.avi, 300",
    "sound/h264.avi, 1",
    "sound/h264.mkv, 20",
    "sound/h264-audio-outlasts.mkv, 1",
    "sound/vp9.webm, 30",
    "sound/h264.mp4, 20",
    "special/index-first.mp4, 500",
    "special/index-last.mp4, 30",
    "sound/h264-fragmented.mp4, 30",
    "sound/h264.flv, 22",
    "sound/sorenson.flv, 3",
    "sound/wmv2.wmv, 30",
    "sound/animated.png, 4"
  })
  void aFileThatLacksOnlyWhatFollowsItsFramesIsReadWithAWarning(String name, int lost)
      throws Exception {
    byte[] whole = bytes(name);
    for (DecodeOptions options : List.of(DecodeOptions.DEFAULTS, SALVAGE)) {
      try (Video video = open(Arrays.copyOf(whole, whole.length - lost), options)) {
        expectAllFramesOf(name, video);
        assertThat(video.info().warnings())
            .anyMatch(warning -> warning.contains("no frame lies in that missing end"))
            .noneMatch(warning -> warning.contains("salvaged"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sound/mpeg4.avi",
        "sound/h264.avi",
        "sound/h264.mkv",
        "sound/vp9.webm",
        "sound/h264.mp4",
        "special/index-first.mp4",
        "special/index-last.mp4",
        "special/with-sound.avi",
        "special/motion-photo.mp4",
        "sound/h264.flv",
        "sound/sorenson.flv",
        "sound/wmv2.wmv",
        "sound/animated.png"
      })
  void whereverAFileIsCutItGivesAllOfItsFramesOrNone(String name) throws Exception {
    byte[] whole = bytes(name);
    int refused = 0;
    for (int lost = 1; lost < whole.length * 2 / 3; lost += 1 + lost / 16) {
      try (Video video = open(Arrays.copyOf(whole, whole.length - lost), DecodeOptions.DEFAULTS)) {
        expectAllFramesOf(name.contains("motion-photo") ? "sound/h264.mp4" : name, video);
      } catch (VideoException e) {
        assertThat(e.reason())
            .as("without %d bytes", lost)
            .isIn(Reason.TRUNCATED, Reason.UNREADABLE, Reason.NO_VIDEO);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "zeroed",
        "scrambled",
        "renamed",
        "cut out",
        "cut out whole",
        "zeroed to the end",
        "zeroed, with no index"
      })
  void anAviWithLostChunksIsDamagedWhicheverFramesAreSampled(String how) throws Exception {
    for (String name : List.of("sound/mpeg4.avi", "sound/mjpeg.avi", "sound/h264.avi")) {
      byte[] holed = lose(how, bytes(name));
      assertThat(Fixtures.reasonOf(() -> open(holed, DecodeOptions.DEFAULTS)))
          .as(name)
          .isEqualTo(Reason.DAMAGED);
      try (Video video = open(holed, SALVAGE)) {
        assertThat(video.info().warnings()).anyMatch(warning -> warning.contains("salvaged"));
      }
    }
  }

  private static byte[] lose(String how, byte[] avi) {
    int from = find(avi, "00dc", avi.length * 3 / 5);
    int to = find(avi, "00dc", from + 400);
    ByteBuffer edited = ByteBuffer.wrap(avi).order(LITTLE_ENDIAN);
    if (how.startsWith("cut out")) {
      int start = how.endsWith("whole") ? from : from + 3;
      return Arrays.copyOf(
          edited.put(start, avi, to, avi.length - to).array(), avi.length - (to - start));
    }
    byte[] filler = new byte[(how.endsWith("end") ? avi.length : to) - from];
    if (how.equals("scrambled")) {
      new Random(1).nextBytes(filler);
    }
    edited.put(from, how.equals("renamed") ? "JUNK".getBytes(ISO_8859_1) : filler);
    int index = find(avi, "idx1", 0);
    return how.endsWith("no index")
        ? Arrays.copyOf(edited.putInt(4, index - 8).array(), index)
        : avi;
  }

  @Test
  void anAviIsReadWholeHoweverLittleOfItsIndexIsLeft() throws Exception {
    byte[] avi = bytes("special/with-sound.avi");
    for (int end = find(avi, "idx1", 0); end < avi.length; end += 12) {
      try (Video video = open(Arrays.copyOf(avi, end), DecodeOptions.DEFAULTS)) {
        expectAllFramesOf("special/with-sound.avi", video);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"sound/h264-fragmented.mp4, moof", "sound/animated.png, fcTL"})
  void aLostHeaderOfFramesIsDamage(String name, String header) throws Exception {
    byte[] bytes = bytes(name);
    int at = find(bytes, header, bytes.length / 3);
    Arrays.fill(bytes, at, at + 4, (byte) 0);
    if (header.equals("moof")) {
      Arrays.fill(bytes, at - 4, at + 400, (byte) 0);
    }
    assertThat(Fixtures.reasonOf(() -> open(bytes, DecodeOptions.DEFAULTS)))
        .isEqualTo(Reason.DAMAGED);
  }

  @Test
  void bytesLostInsideAnFlvAreNoLostTail() throws Exception {
    byte[] flv = bytes("sound/h264.flv");
    for (int at = 1000; at < flv.length - 1000; at += 500) {
      byte[] spliced =
          Arrays.copyOf(
              ByteBuffer.wrap(flv.clone()).put(at, flv, at + 10, flv.length - at - 10).array(),
              flv.length - 10);
      assertThat(Fixtures.reasonOf(() -> open(spliced, DecodeOptions.DEFAULTS)))
          .isEqualTo(Reason.TRUNCATED);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20, 500})
  void aHeaderThatMiscountsNeitherIsDamageNorHidesIt(int count) throws Exception {
    byte[] avi = bytes("sound/mpeg4.avi");
    ByteBuffer.wrap(avi).order(LITTLE_ENDIAN).putInt(find(avi, "vids", 0) + 32, count);
    try (Video video = open(avi, DecodeOptions.DEFAULTS)) {
      expectAllFramesOf("sound/mpeg4.avi", video);
    }
    assertThat(Fixtures.reasonOf(() -> open(lose("zeroed", avi), DecodeOptions.DEFAULTS)))
        .isEqualTo(Reason.DAMAGED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"motion-photo.mp4", "motion-photo.mkv", "two-versions.mp4", "late-main-track.mkv"})
  void theMainTrackIsTheLargestThatMoves(String name) throws Exception {
    try (Video video = open(bytes("special/" + name), DecodeOptions.DEFAULTS)) {
      expectAllFramesOf("sound/h264.mp4", video);
    }
  }

  @Test
  void spreadFramesOfATransportStreamTakeOnePassOverIt() throws Exception {
    byte[] once = bytes("sound/h264.ts");
    Path file = folder.resolve("long.ts");
    for (int copy = 0; copy < 100; copy++) {
      Files.write(file, once, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
    CountingBlob blob = new CountingBlob(file);
    try (Video video = new FfmpegDecoder().open(new Source.File(blob), DecodeOptions.DEFAULTS)) {
      long indexing = blob.bytesRead;
      assertThat(PlainDecode.planes(video, IntStream.range(0, 32).map(n -> 144 * n + 14).toArray()))
          .hasSize(32)
          .containsOnly(PlainDecode.of(Fixtures.video("sound/h264.ts")).get(14));
      assertThat(blob.bytesRead - indexing).isLessThan(2 * Files.size(file));
    }
  }

  private static final class CountingBlob implements Blob {
    private final Path file;
    private long bytesRead;

    CountingBlob(Path file) {
      this.file = file;
    }

    @Override
    public String location() {
      return file.toString();
    }

    @Override
    public String version() {
      return "";
    }

    @Override
    public SeekableByteChannel open() throws IOException {
      SeekableByteChannel real = Files.newByteChannel(file);
      InvocationHandler counted =
          (proxy, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            bytesRead += method.getName().equals("read") ? Math.max(0, (Integer) result) : 0;
            return result == real ? proxy : result;
          };
      return (SeekableByteChannel)
          Proxy.newProxyInstance(null, new Class<?>[] {SeekableByteChannel.class}, counted);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sound/wmv2.wmv", "sound/sorenson.flv", "sound/h264.flv"})
  void aWmvOrFlvWithAHoleIsDamaged(String name) throws Exception {
    byte[] holed = bytes(name);
    Arrays.fill(
        holed, holed.length / 3, holed.length / 3 + Math.min(3300, holed.length / 3), (byte) 0);
    assertThatThrownBy(() -> open(holed, DecodeOptions.DEFAULTS))
        .hasMessageContaining("its container is broken");
    try (Video video = open(holed, SALVAGE)) {
      assertThat(video.info().warnings()).anyMatch(warning -> warning.contains("salvaged"));
    }
  }
}
