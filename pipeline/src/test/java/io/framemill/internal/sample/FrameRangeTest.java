package io.framemill.internal.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameRangeTest {
  private static final Size SIZE = new Size(2, 2);
  private static final VideoInfo THIRTY = VideoInfo.atRate(SIZE, 300, 30).build();

  private static double spelled(double seconds, String how) {
    return switch (how) {
      case "milliseconds" -> Math.round(seconds * 1000) / 1000.0;
      case "float" -> (float) seconds;
      default -> seconds;
    };
  }

  @ParameterizedTest
  @ValueSource(doubles = {23.976023976, 24, 29.97002997, 30, 60, 120, 240})
  void episodesGetTheirOwnFramesHoweverEitherSideIsRounded(double rate) throws VideoException {
    for (double clock : new double[] {1000, 90_000}) {
      double[] times =
          IntStream.range(0, 2000)
              .mapToDouble(frame -> Math.rint(frame / rate * clock) / clock)
              .toArray();
      VideoInfo video = VideoInfo.builder(SIZE, times, 2000 / rate).build();
      for (String how : List.of("exact", "milliseconds", "float")) {
        for (int from = 0; from + 25 <= 2000; from += 25) {
          assertThat(
                  FrameRange.of(video, spelled(from / rate, how), spelled((from + 25) / rate, how)))
              .as("%s times on a clock of %s", how, clock)
              .isEqualTo(new Span(from, from + 25));
        }
      }
    }
  }

  @Test
  void hundredthsMayEndInZero() throws VideoException {
    VideoInfo film = VideoInfo.atRate(SIZE, 200, 24_000 / 1001.0).build();
    assertThat(FrameRange.of(film, 3.38, 3.8)).isEqualTo(new Span(81, 91));
  }

  @ParameterizedTest
  @CsvSource({
    "1.67, 3.33, 50, 100",
    "1.669, 3.336, 51, 101",
    "0.51, 1.01, 16, 31",
    "0.5, 1, 15, 30",
    "1, 1.001, 30, 31",
    "9, 11.54, 270, 300",
    "0, 14, 0, 300"
  })
  void onlyATimeWithinItsRoundingOfAFrameIsThatFrames(double start, double end, int from, int to)
      throws VideoException {
    assertThat(FrameRange.of(THIRTY, start, end)).isEqualTo(new Span(from, to));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "1.001, 1.0005",
    "1.01, 1.02",
    "-1, 1",
    "10, 10.5",
    "1.5, 11.5",
    "2, 11.92",
    "5, 14.6",
    "8, 20",
    "0, 10000"
  })
  void anEmptyRangeOrOneOutsideTheVideoIsRefused(double start, double end) {
    assertThatThrownBy(() -> FrameRange.of(THIRTY, start, end))
        .hasMessageContaining("the range from");
  }
}
