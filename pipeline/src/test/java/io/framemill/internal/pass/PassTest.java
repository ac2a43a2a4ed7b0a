package io.framemill.internal.pass;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.plugin.OpenPlugins;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PassTest {
  private static final String SMALL = "synthetic:noise?frames=100&height=8&width=8";

  /** Each frame is 3 MiB, so that 86 can be held. */
  private static final String LARGE = "synthetic:noise?frames=120&height=1024&width=1024";

  private static final String FIVES = "--sampler=shots frames=5 per_shot=all";
  private static final String UNCUT = " detector=none";

  private record Read(List<Row> rows, DecodeReport report) {
    List<String> digest() {
      return rows.stream()
          .map(row -> row.header().id() + row.numbers() + Arrays.toString(row.pixels()))
          .toList();
    }
  }

  @BeforeEach
  void reset() {
    Spies.RESIZED.set(0);
    Spies.EVENTS.clear();
  }

  private static Read read(String video, String... flags) throws VideoException, IOException {
    List<String> words = Stream.concat(Stream.of("--resize=counting"), Stream.of(flags)).toList();
    List<Row> rows = new ArrayList<>();
    try (ClipReader reader =
        new ClipReader(Flags.parse(new VideoFlags(), words).settings(), false)) {
      return new Read(rows, reader.read(VideoRequest.single(video, "v"), rows::add));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {FIVES, FIVES + UNCUT})
  void aDroppedClipIsNotResizedAndNoFrameIsDecodedTwice(String sampler) throws Exception {
    Read read = read(SMALL, sampler, "--keep=start>=90");
    assertThat(read.rows)
        .extracting(row -> row.header().id())
        .containsExactly("v#c18v0p0", "v#c19v0p0");
    assertThat(read.rows).allMatch(row -> row.values().isEmpty());
    assertThat(read.report.dropped()).hasToString("{start>=90=0-17}");
    assertThat(Spies.RESIZED).hasValue(10);
    assertThat(read.report.framesDecoded()).isEqualTo(100);
  }

  @Test
  void clipsAreMadeInTheOneDecodeThatFindsTheCuts() throws Exception {
    Read read = read(LARGE, FIVES + " fps=70", "--measure=brightness");
    assertThat(read.report.framesDecoded()).isEqualTo(120);
    assertThat(read.digest())
        .isEqualTo(read(LARGE, FIVES + " fps=70" + UNCUT, "--measure=brightness").digest());
  }

  @ParameterizedTest
  @CsvSource({"'', 134", "' detector=none', 114"})
  void ofAClipThatDoesNotFitOnlyTheRestIsDecodedAgainAndOnlyOnce(String words, int decoded)
      throws Exception {
    Read read =
        read(LARGE, "--sampler=shots frames=100" + words, "--measure=motion", "--keep=motion>0");
    assertThat(read.report.framesDecoded()).isEqualTo(decoded);
    assertThat(read.digest())
        .isEqualTo(read(LARGE, "--sampler=shots frames=100" + UNCUT, "--measure=motion").digest());
  }

  @ParameterizedTest
  @CsvSource({"0, 113", "87, 126"})
  void barsCostAnotherDecodeOnlyIfAFrameThatDoesNotFitMisleads(
      int black, int decoded, @TempDir Path folder) throws Exception {
    byte[] boxed = new byte[1920 * 1620];
    Arrays.fill(boxed, 1920 * 200, 1920 * 1420, (byte) 100);
    Path file = folder.resolve("boxed.y4m");
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write("YUV4MPEG2 W1920 H1620 F30:1 Cmono XCOLORRANGE=FULL\n".getBytes(UTF_8));
      for (int frame = 0; frame < 100; frame++) {
        out.write("FRAME\n".getBytes(UTF_8));
        out.write(frame != black ? boxed : new byte[boxed.length]);
      }
    }
    Read read =
        read(
            file.toString(),
            "--sampler=shots detector=content threshold=999 frames=100",
            "--cropBorders",
            "--measure=brightness",
            "--keep=brightness>90");
    assertThat(read.rows.get(0).numbers()).containsEntry("brightness", 99.0);
    assertThat(read.report.framesDecoded()).isEqualTo(decoded);
  }

  @Test
  void decodingGoesOnWhileAnswersAreAwaitedAndRowsStayInOrder() throws Exception {
    Read read = read(SMALL, "--sampler=shots frames=1 per_shot=all" + UNCUT, "--measure=start");
    assertThat(Spies.EVENTS).containsExactly("open", "batch of 65", "batch of 35", "close");
    assertThat(read.rows)
        .extracting(row -> row.numbers().get("start"))
        .isEqualTo(IntStream.range(0, 100).mapToObj(frame -> (double) frame).toList());
  }

  @Test
  void anExtractorOutlivesItsReadersWhileTheWorkerHoldsALease() throws Exception {
    try (OpenPlugins.Lease worker = OpenPlugins.lease()) {
      read(SMALL, "--sampler=all", "--measure=start");
      read(SMALL, "--sampler=all", "--measure=start");
    }
    assertThat(Spies.EVENTS).containsExactly("open", "batch of 1", "batch of 1", "close");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "io | IO | the server is away",
        "bug | PLUGIN_ERROR | a bug",
        "other | PLUGIN_ERROR | declared [start (number)], but gave [start (text)]"
      })
  void aWrongAnswerFailsItsVideo(String answer, Reason reason, String phrase) {
    assertThatThrownBy(() -> read(SMALL, "--sampler=all", "--measure=start answer=" + answer))
        .hasMessageContaining(phrase)
        .isInstanceOfSatisfying(
            VideoException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  @Test
  void anAnswerThatNeverComesIsATimeout() throws InterruptedException {
    assertThatThrownBy(
            () ->
                read(
                    SMALL,
                    "--sampler=all",
                    "--measure=start answer=never",
                    "--videoTimeoutSeconds=0.2"))
        .hasMessageContaining("took longer");
    // The thread that was left behind closes it, and must not do that during the next test.
    while (Spies.EVENTS.contains("open") && !Spies.EVENTS.contains("close")) {
      Thread.sleep(10);
    }
  }

  @Test
  void theClipsOfALongVideoGoByTheirFirstFrames() throws Exception {
    assertThat(
            read(
                    "synthetic:black?frames=1900&height=8&width=8",
                    "--sampler=shots frames=600 per_shot=all")
                .rows)
        .extracting(row -> row.header().position().clip())
        .containsExactly(0, 600, 1200);
  }
}
