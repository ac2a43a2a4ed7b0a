package io.framemill.plugins.nvdec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.ffmpeg.PlainDecode;
import io.framemill.spi.Arguments;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.Video;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("gpu")
class OnDeviceTest {
  /** Every NVDEC takes these. The other HEVC and VP9 fixtures are below its least size. */
  private static final Pattern ALWAYS_SERVED =
      Pattern.compile(
          "(sound/(mid-gop-)?h264(?!-interlaced|-size-changes)|one-size/(?!.*film-grain|.*then-many|.*then-limited)|samples/(zoom|three-shots)).*");

  private final Decoder nvdec = new NvdecDecoder().create(Arguments.parse(new NvdecDecoder(), ""));

  static Stream<Path> files() {
    return Stream.of(
            Fixtures.files("videos/sound"),
            Fixtures.files("videos/one-size"),
            Fixtures.files(System.getProperty("framemill.root") + "/samples"),
            List.of(Fixtures.video("special/top-crop.mp4")))
        .flatMap(List::stream);
  }

  @ParameterizedTest
  @MethodSource("files")
  void theGpuGivesTheBytesOfTheCpuAndDeclinesOnlyWhatItMay(Path file) throws Exception {
    assumeTrue(
        nvdec.missingRequirement().isEmpty(), () -> nvdec.missingRequirement().orElseThrow());
    List<ByteBuffer> expected = PlainDecode.of(file);
    int[] some = IntStream.of(1, expected.size() / 2, expected.size() - 1).distinct().toArray();
    try (Video video = nvdec.open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
      List<ByteBuffer> all = PlainDecode.planes(video, Fixtures.all(video));
      assertThat(all.equals(expected)).as("all of %s", file).isTrue();
      assertThat(
              PlainDecode.planes(video, some)
                  .equals(Arrays.stream(some).mapToObj(expected::get).toList()))
          .as("some of %s", file)
          .isTrue();
    } catch (DeclinedException e) {
      assertThat(file.getParent().getFileName() + "/" + file.getFileName())
          .as(e.getMessage())
          .doesNotMatch(ALWAYS_SERVED);
    }
  }
}
