package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class Av1TrialTest {
  private static final String UNUSUAL = "(12-bit|grey|rgb|decoder-model|error-res|scaled|switch).*";

  static List<Path> videos() {
    return Fixtures.files("videos/av1");
  }

  @ParameterizedTest
  @MethodSource("videos")
  void describesTheFirstPictureAsLibaomDoes(Path file) throws Exception {
    assumeTrue(Dav1d.installed().isPresent(), "this machine has no dav1d");
    DecodeOptions options = DecodeOptions.DEFAULTS;
    try (PacketCursor cursor = new PacketCursor(Blob.of(file), options)) {
      Packets packets = cursor.scan(false).packets();
      Optional<DisplayInfo> decoded =
          TrialDecode.of(cursor, packets, 1, Codec.Care.STRICT, options).display();
      AVPacket first = cursor.read(packets, 0);
      assertThat(Av1Trial.of(cursor.demuxer().stream(), first, Dav1d.installed()))
          .isEqualTo(file.getFileName().toString().matches(UNUSUAL) ? Optional.empty() : decoded);
    }
  }
}
