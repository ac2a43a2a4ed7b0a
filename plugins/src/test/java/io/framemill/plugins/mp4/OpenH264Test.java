package io.framemill.plugins.mp4;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.framemill.plugins.Fixtures;
import io.framemill.spi.Arguments;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenH264Test {
  private static final Size SIZE = new Size(50, 66);

  @TempDir Path folder;

  private static RgbImage colour(Size size, int slot) {
    byte[] pixels = new byte[(int) (3 * size.area())];
    for (int at = 0; at < pixels.length; at++) {
      pixels[at] = (byte) (at % 3 == slot % 3 ? 230 : 20 + slot % 50);
    }
    return RgbImage.packed(size, pixels);
  }

  private static byte[] encode(Size size, double fps, int... slots) throws VideoException {
    try (Mp4Encoder.Writer file = new FfmpegMp4Encoder().open(size, slots.length, fps, 16)) {
      for (int slot : slots) {
        file.put(slot, colour(size, slot));
      }
      return file.finish();
    }
  }

  /** Returns what the file says of itself, after checking the colour of each frame. */
  private VideoInfo check(byte[] mp4) throws VideoException, IOException {
    DecoderFactory ffmpeg = Fixtures.plugin(DecoderFactory.class, "ffmpeg");
    Source source = Fixtures.source(Files.write(Files.createTempFile(folder, "", ".mp4"), mp4));
    try (Video video =
        ffmpeg.create(Arguments.parse(ffmpeg, "")).open(source, DecodeOptions.DEFAULTS)) {
      video.read(
          Fixtures.all(video),
          (slot, frame) -> {
            for (int channel = 0; channel < 3; channel++) {
              assertThat(frame.rgb().get(9, 9, channel))
                  .isCloseTo(colour(new Size(1, 1), slot).get(0, 0, channel), within(5));
            }
          });
      return video.info();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.4, 16, 30000 / 1001.0, 240, 9000})
  void aFileHasItsFramesAtItsRate(double fps) throws Exception {
    VideoInfo info = check(encode(SIZE, fps, 0, 1, 2, 3, 4));
    assertThat(info.frameCount()).isEqualTo(5);
    assertThat(info.size()).isEqualTo(SIZE);
    assertThat(info.declaredRate()).isCloseTo(fps, withinPercentage(1e-6));
  }

  @Test
  void theBytesDependOnTheFramesAloneAndStartWithTheIndex() throws Exception {
    byte[] mp4 = encode(SIZE, 10, 3, 0, 2, 1);
    assertThat(mp4).isEqualTo(encode(SIZE, 10, 0, 1, 2, 3));
    assertThat(new String(mp4, ISO_8859_1)).containsSubsequence("moov", "avcC", "colrnclx", "mdat");
  }

  @Test
  void aClipOfMoreThanItHoldsIsEncodedOnTheWay() throws Exception {
    Size largest = new Size(2304, 4096);
    assertThat(check(encode(largest, 10, 0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 8)).frameCount())
        .isEqualTo(11);
    assertThat(check(encode(new Size(16, 16), 10, IntStream.range(0, 3000).toArray())).frameCount())
        .isEqualTo(3000);
  }

  @ParameterizedTest
  @CsvSource({
    "16, 16, true",
    "16, 8688, true",
    "8688, 16, true",
    "14, 16, false",
    "16, 17, false",
    "16, 8690, false",
    "2304, 4098, false"
  })
  void itTakesTheSizesThatItSaysItDoes(int height, int width, boolean taken) throws Exception {
    Size size = new Size(height, width);
    assertThat(new FfmpegMp4Encoder().unmetNeed(size).isEmpty()).isEqualTo(taken);
    if (taken) {
      assertThat(check(encode(size, 10, 0)).size()).isEqualTo(size);
    }
  }

  @Test
  void pureNoiseFitsAtTheDefaultQuantizer() throws VideoException {
    SplittableRandom random = new SplittableRandom(1);
    int[] sides = {16, 18, 64, 96, 158, 160, 270, 480};
    for (int height : sides) {
      for (int width : sides) {
        Size size = new Size(height, width);
        byte[] pixels = new byte[(int) (3 * size.area())];
        try (Mp4Encoder.Writer file = new FfmpegMp4Encoder().open(size, 2, 10, 16)) {
          for (int slot = 0; slot < 2; slot++) {
            random.nextBytes(pixels);
            file.put(slot, RgbImage.packed(size, pixels));
          }
          assertThatCode(file::finish).as("noise of %s", size).doesNotThrowAnyException();
        }
      }
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "FRAMEMILL_OPENH264", matches = "/.+")
  void anInstalledLibraryWritesTheBytesOfTheBundledOne() throws VideoException {
    InstalledOpenH264 installed = InstalledOpenH264.find(System.getenv()).orElseThrow();
    for (Size size : List.of(new Size(16, 16), SIZE, new Size(270, 480))) {
      for (int quantizer : new int[] {12, 16, 30}) {
        assertThat(grain(new FfmpegMp4Encoder(() -> Optional.of(installed)), size, quantizer))
            .as("%s at %d", size, quantizer)
            .isEqualTo(grain(new FfmpegMp4Encoder(Optional::empty), size, quantizer));
      }
    }
  }

  /** Encodes a grainy picture that moves, and is cut to another halfway. */
  private static byte[] grain(FfmpegMp4Encoder encoder, Size size, int quantizer)
      throws VideoException {
    int frames = 12;
    try (Mp4Encoder.Writer file = encoder.open(size, frames, 10, quantizer)) {
      for (int slot = 0; slot < frames; slot++) {
        SplittableRandom random = new SplittableRandom(2 * slot / frames);
        byte[] pixels = new byte[(int) (3 * size.area())];
        for (int at = 0; at < pixels.length; at++) {
          pixels[(at + 9 * slot) % pixels.length] = (byte) (at / 7 % 200 + random.nextInt(30));
        }
        file.put(slot, RgbImage.packed(size, pixels));
      }
      return file.finish();
    }
  }

  @Test
  void aFileThatIsNoOpenH264IsPassedOver() {
    for (String file : List.of("none", "/no/libopenh264.so", "libc.so.6")) {
      assertThat(InstalledOpenH264.find(Map.of("FRAMEMILL_OPENH264", file))).isEmpty();
    }
  }
}
