package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.kernel.SwscaleKernel;
import io.framemill.spi.Arguments;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Kernel;
import io.framemill.spi.Region;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Video;
import io.framemill.spi.internal.Luma;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is done to pictures between the codec and a pass. */
class PicturesTest {
  private static final DecodeOptions FOR_MP4 =
      new DecodeOptions() {
        @Override
        public boolean deinterlace() {
          return true;
        }

        @Override
        public boolean squarePixels() {
          return true;
        }
      };

  private static Video open(String decoder, Path file, DecodeOptions options) throws Exception {
    DecoderFactory factory = Fixtures.plugin(DecoderFactory.class, decoder);
    return factory.create(Arguments.parse(factory, "")).open(Fixtures.source(file), options);
  }

  @Test
  void aDeinterlacedFrameDoesNotDependOnWhatElseIsRead() throws Exception {
    Path file = Fixtures.video("sound/h264-interlaced.ts");
    try (Video video = open("ffmpeg", file, FOR_MP4);
        Video plain = open("ffmpeg", file, DecodeOptions.DEFAULTS);
        Video second = open("javacv", file, FOR_MP4)) {
      int[] frames = Fixtures.all(video);
      List<ByteBuffer> all = Fixtures.bytes(video, frames);
      assertThat(all)
          .isEqualTo(Fixtures.bytes(second, frames))
          .doesNotContainAnyElementsOf(Fixtures.bytes(plain, frames));
      for (int[] some : new int[][] {{0}, {5}, {1, 3, 4, 14}, {frames.length - 1}}) {
        assertThat(Fixtures.bytes(video, some))
            .isEqualTo(Arrays.stream(some).mapToObj(all::get).toList());
      }
      assertThat(video.info().warnings()).isEmpty();
      assertThat(plain.info().warnings()).singleElement().asString().contains("--deinterlace");
    }
  }

  static Stream<Path> shapes() {
    return Stream.concat(
        Stream.of(
                "sound/h264.mp4",
                "sound/hevc-10-bit.mp4",
                "sound/prores.mov",
                "sound/mjpeg.avi",
                "sound/palette.gif",
                "av1/rgb.mp4")
            .map(Fixtures::video),
        Fixtures.files("videos/special").stream()
            .filter(
                file ->
                    file.getFileName().toString().matches("(turned.*|wide-pixels)\\.(mp4|mov)")));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void aCropAndTheLumaShowWhatTheUprightFrameDoes(Path file) throws Exception {
    try (Video video = open("ffmpeg", file, FOR_MP4)) {
      video.read(
          new int[] {0},
          (index, frame) -> {
            Region part =
                new Region(4, 8, new Size(frame.size().height() - 14, frame.size().width() - 24));
            Luma own = Luma.of(frame);
            assertThat(difference(own, Luma.of(frame.rgb()))).isLessThan(8);
            Luma expected = Luma.of(frame.rgb().cropped(part));
            try (Kernel.Scaler scaler = SwscaleKernel.BILINEAR.open(part.size())) {
              assertThat(
                      difference(Luma.of((RgbImage) scaler.scale(frame.cropped(part))), expected))
                  .isLessThan(4);
            }
          });
    }
  }

  private static double difference(Luma one, Luma other) {
    int width = one.size().width();
    return IntStream.range(0, (int) one.size().area())
        .map(at -> Math.abs(one.at(at / width, at % width) - other.at(at / width, at % width)))
        .average()
        .orElseThrow();
  }
}
