package io.framemill.internal.reader;

import static io.framemill.internal.reader.ScriptedDecoder.FRAMES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.shard.ParquetFormat;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ReadAheadTest {
  private static final int VIDEOS = 12;
  private static final long ROOMY = 64 << 20;

  /** Each frame is a row. */
  private final ClipSettings settings =
      Flags.parse(
              new VideoFlags(),
              List.of("--sampler=vjepa2-dense frames=1 step=1", "--decoder=device,host"))
          .settings();

  private final ClipReader reader = new ClipReader(settings, false);
  private final SharedCores cores = new SharedCores(4, () -> 0.5, () -> 0);
  private final List<Piece> pieces = new ArrayList<>();
  private final Set<Integer> started = ConcurrentHashMap.newKeySet();

  ReadAheadTest() throws Exception {
    try (ClipReader planner = new ClipReader(settings, false)) {
      for (int number = 0; number < VIDEOS; number++) {
        VideoRequest video = VideoRequest.single("scripted://" + number, null);
        Estimate plan = planner.survey(video, new ParquetFormat()).plan();
        pieces.add(
            new Piece(
                video, planner.fingerprint(video, Fingerprint.NONE, true), Share.whole(plan)));
      }
    }
  }

  @AfterEach
  void close() {
    reader.close();
  }

  private static void expectWhole(ReadAhead reads, int video) throws VideoException, IOException {
    List<Integer> rows = new ArrayList<>();
    DecodeReport report = reads.read(video, row -> rows.add(row.pixels()[0] & 0xff));
    assertThat(rows)
        .isEqualTo(IntStream.range(video * FRAMES, (video + 1) * FRAMES).boxed().toList());
    assertThat(report.rows()).isEqualTo(FRAMES);
  }

  @Test
  void whileADecoderHoldsItsCoreNothingElseStarts() throws Exception {
    ScriptedDecoder.script = (decoder, video, frame, options) -> started.add(video);
    try (ReadAhead reads = new ReadAhead(reader, pieces, ROOMY, cores)) {
      for (int video = 0; video < VIDEOS; video++) {
        expectWhole(reads, video);
        assertThat(started).hasSize(video + 1);
      }
    }
  }

  @Test
  void laterPiecesAreReadWhileTheFirstWaitsForItsDevice() throws Exception {
    CountDownLatch lastIsRead = new CountDownLatch(1);
    ScriptedDecoder.script =
        (decoder, video, frame, options) -> {
          options.releaseCore();
          if (video == 0) {
            lastIsRead.await();
          } else if (video == VIDEOS - 1) {
            lastIsRead.countDown();
          }
        };
    try (ReadAhead reads = new ReadAhead(reader, pieces, ROOMY, cores)) {
      for (int video = 0; video < VIDEOS; video++) {
        expectWhole(reads, video);
      }
    }
  }

  @Test
  void earlyPiecesStopWhereTheirRoomEndsAndAreDroppedOnClosing() throws Exception {
    AtomicInteger earlyFrames = new AtomicInteger();
    CountDownLatch full = new CountDownLatch(3);
    ScriptedDecoder.script =
        (decoder, video, frame, options) -> {
          started.add(video);
          options.releaseCore();
          if (video == 0) {
            full.await();
          } else {
            earlyFrames.incrementAndGet();
            full.countDown();
          }
        };
    try (ReadAhead reads = new ReadAhead(reader, pieces, 1, cores)) {
      expectWhole(reads, 0);
      assertThat(started).containsExactlyInAnyOrder(0, 1);
    }
    // One row waits, one is being put beside it, and one is being filled.
    assertThat(earlyFrames).hasValue(3);
  }

  /** As the writer of a shard does it: after a failure it starts again, without that piece. */
  @Test
  void anyMixOfDevicesAndFailuresGivesEachPieceInItsTurnWithinTheLimits() throws Exception {
    Random random = new Random(13);
    for (int round = 0; round < 40; round++) {
      int[] kinds = random.ints(VIDEOS, 0, 8).toArray();
      Set<Integer> failed = ConcurrentHashMap.newKeySet();
      AtomicInteger retries = new AtomicInteger();
      ScriptedDecoder.script =
          (decoder, video, frame, options) -> {
            if (frame == 0 && failed.contains(video)) {
              retries.incrementAndGet();
            }
            if (kinds[video] > 1 && decoder.equals("device")) {
              options.releaseCore();
            }
            if (kinds[video] == 2 && frame == 3) {
              throw new VideoException(Reason.DAMAGED, "video " + video);
            }
            if (kinds[video] == 3 && frame == 3 && decoder.equals("device")) {
              throw new DeclinedException(Reason.IO, "not now");
            }
          };
      // A reader keeps its latest video open, and that would go on with the last script.
      try (ClipReader fresh = reader.another();
          ReadAhead reads = new ReadAhead(fresh, pieces, 1L << random.nextInt(26), cores)) {
        for (int video = 0; video < VIDEOS; video++) {
          int number = video;
          if (kinds[video] != 2) {
            expectWhole(reads, video);
          } else if (!failed.contains(video)) {
            assertThatThrownBy(() -> reads.read(number, row -> {})).hasMessage("video " + video);
            failed.add(video);
            video = random.nextBoolean() ? -1 : video;
          }
        }
      }
      assertThat(retries).hasValue(0);
    }
  }

  /** Each letter is a video: on the GPU, on the CPU, or on an idle core if there is one. */
  @ParameterizedTest
  @CsvSource({
    "GGGGGGGGGGGG, 4",
    "GCGGGGGGGGGG, 4",
    "GCCGGGGGGGGG, 3",
    "GICCGGGGGGGG, 4",
    "GIIIGGGGGGGG, 4"
  })
  void oneVideoOnTheCpuDoesNotStopTheFeedingOfTheDevice(String places, int underWay)
      throws Exception {
    CountDownLatch allStarted = new CountDownLatch(underWay);
    Set<Integer> begun = ConcurrentHashMap.newKeySet();
    ScriptedDecoder.script =
        (decoder, video, frame, options) -> {
          if (places.charAt(video) == 'G') {
            options.releaseCore();
          } else if (places.charAt(video) == 'I') {
            options.borrowIdleCore();
          }
          begun.add(video);
          allStarted.countDown();
          (video == 0 ? allStarted : new CountDownLatch(1)).await();
        };
    try (ReadAhead reads = new ReadAhead(reader, pieces, ROOMY, cores)) {
      reads.read(0, row -> assertThat(begun).hasSize(underWay));
    }
  }

  @Test
  void aBorrowedCoreGoesBackAndTheLastPiecesGetNone() throws Exception {
    Set<Integer> borrowers = ConcurrentHashMap.newKeySet();
    ScriptedDecoder.script =
        (decoder, video, frame, options) -> {
          if (options.borrowIdleCore()) {
            borrowers.add(video);
          }
        };
    try (ReadAhead reads = new ReadAhead(reader, pieces, ROOMY, cores)) {
      for (int video = 0; video < VIDEOS; video++) {
        expectWhole(reads, video);
      }
    }
    assertThat(borrowers).contains(0).allMatch(video -> video < VIDEOS - 3);
    assertThat(cores.borrow()).isTrue();
  }

  @Test
  void aDecoderThatPassedIsAskedAgainWhileTheOtherKeepsTheFileOpen() throws Exception {
    AtomicInteger request = new AtomicInteger();
    ScriptedDecoder.script =
        (decoder, video, frame, options) -> {
          if (decoder.equals("device") && request.get() != 2) {
            throw new DeclinedException(Reason.IO, "not now");
          }
        };
    ScriptedDecoder.FILES.clear();
    List<String> served = new ArrayList<>();
    for (; request.get() < 4; request.incrementAndGet()) {
      DecodeReport report = reader.read(pieces.get(0), row -> {});
      served.add(report.decoder() + " " + report.fallback());
    }
    String passed = "host device: not now";
    assertThat(served).containsExactly(passed, passed, "device null", passed);
    assertThat(ScriptedDecoder.FILES).containsOnlyOnce("+host");
  }
}
