package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.framemill.plugins.Fixtures;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison of frames with a plain decode does not show. */
class OddStreamsTest {
  @TempDir Path folder;

  private static Video open(Path file) throws VideoException, IOException {
    return new FfmpegDecoder().open(Fixtures.source(file), DecodeOptions.DEFAULTS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h264-edit-list.mp4",
        "mid-gop-h264.ts",
        "h264-interlaced.ts",
        "h264-intra-refresh.mp4"
      })
  void timesStartWithTheFirstFrameThatIsShown(String name) throws Exception {
    try (Video video = open(Fixtures.video("sound/" + name))) {
      int last = video.info().frameCount() - 1;
      assertThat(video.info().timestamp(last)).isCloseTo(last / 24.0, within(0.002));
    }
  }

  @Test
  void oneFrameIsAVideo() throws Exception {
    try (Video video = open(Fixtures.video("special/one-frame.mp4"))) {
      assertThat(Fixtures.bytes(video, Fixtures.all(video))).hasSize(1);
    }
  }

  @Test
  void halfADownloadIsTruncated() throws IOException {
    byte[] mp4 = Files.readAllBytes(Fixtures.video("special/index-first.mp4"));
    Path half = Files.write(folder.resolve("half.mp4"), Arrays.copyOf(mp4, mp4.length / 2));
    assertThatThrownBy(() -> open(half).close())
        .isInstanceOfSatisfying(
            VideoException.class, e -> assertThat(e.reason()).isEqualTo(Reason.TRUNCATED));
  }
}
