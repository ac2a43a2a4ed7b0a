package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.plugins.Fixtures;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StatedPictureTest {
  private static final String UNUSUAL =
      "(12-bit|grey|rgb|decoder-model|error-res|scaled|switch|vp9-10-bit).*";

  static Stream<Path> videos() {
    return Stream.of("av1", "sound", "one-size")
        .flatMap(folder -> Fixtures.files("videos/" + folder).stream())
        .filter(file -> file.toString().matches(".*/(av1/|av1\\.|vp9)[^/]*"));
  }

  @ParameterizedTest
  @MethodSource("videos")
  void headersDescribeTheFirstPictureAsItsDecoderDoes(Path file) throws Exception {
    DecodeOptions options = DecodeOptions.DEFAULTS;
    try (PacketCursor cursor = new PacketCursor(Blob.of(file), options)) {
      Packets packets = cursor.scan(false).packets();
      Optional<DisplayInfo> decoded =
          TrialDecode.of(cursor, packets, 1, Codec.Care.STRICT, options).display();
      assertThat(StatedPicture.firstIn(cursor, packets))
          .isEqualTo(file.getFileName().toString().matches(UNUSUAL) ? Optional.empty() : decoded);
    }
  }
}
