package io.framemill.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.Reporter;
import io.framemill.spi.Reason;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void showsVideosRateFailuresAndTimeLeft(boolean live) {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    AtomicLong clock = new AtomicLong();
    try (Progress progress = new Progress(new PrintStream(screen, true, UTF_8), live, clock::get)) {
      Map.of(
              Reporter.Count.VIDEOS_LISTED,
              9,
              Reporter.Count.VIDEOS_TO_DECODE,
              8,
              Reporter.Count.WORK_PLANNED,
              100,
              Reporter.Count.WORK_DONE,
              25,
              Reporter.Count.VIDEOS_DECODED,
              2,
              Reporter.Count.FRAMES_WRITTEN,
              500)
          .forEach(progress::count);
      progress.failure(Reason.DAMAGED);
      progress.failure(Reason.TOO_SHORT);
      clock.set(Duration.ofSeconds(10).toNanos());
      progress.show();
    }
    String figures = "2/8 videos, 50 frames/s, 1 failed, 30.0 s left";
    assertThat(screen.toString(UTF_8))
        .contains(live ? "\r\u001b[K[#####---------------] " + figures : figures + "\n");
    assertThat(screen.toString(UTF_8).contains("\u001b")).isEqualTo(live);
  }
}
