package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.container.Packets;
import io.framemill.spi.Blob;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Video;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokenStartTest {
  @ParameterizedTest
  @CsvSource({"vp9.mp4, 9", "av1.mp4, 40"})
  void framesAreNumberedFromTheFirstKeyframeThatDecodes(
      String name, int headerBytes, @TempDir Path folder) throws Exception {
    Path sound = Fixtures.video("sound/" + name);
    byte[] bytes = Files.readAllBytes(sound);
    try (PacketCursor cursor = new PacketCursor(Blob.of(sound), DecodeOptions.DEFAULTS)) {
      Packets packets = cursor.scan(false).packets();
      int first = (int) packets.position(0);
      Arrays.fill(bytes, first + headerBytes, first + packets.size(0), (byte) 0);
    }
    Path broken = Files.write(folder.resolve(name), bytes);
    List<ByteBuffer> expected = PlainDecode.of(broken);
    assertThat(expected).hasSize(36);
    try (Video video = new FfmpegDecoder().open(Fixtures.source(broken), DecodeOptions.DEFAULTS)) {
      assertThat(video.info().frameCount()).isEqualTo(36);
      assertThat(PlainDecode.planes(video, 30)).containsExactly(expected.get(30));
    }
  }
}
