package io.framemill.plugins.nvdec;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.ffmpeg.Codec;
import io.framemill.plugins.ffmpeg.Indexer;
import io.framemill.plugins.ffmpeg.VideoIndex;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Blob;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.Reason;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which reads a GPU takes, and how many at once. */
class GpuPoolTest {
  private static final Path LARGE =
      Path.of(System.getProperty("framemill.root"), "samples/zoom.mp4");

  private record Options(boolean hasFallback, boolean automatic, boolean borrowIdleCore)
      implements DecodeOptions {}

  private static final Options ALONE = new Options(false, false, true);
  private static final Options NAMED_FIRST = new Options(true, false, false);
  private static final Options AUTO = new Options(true, true, false);
  private static final Options AUTO_BESIDE_AN_IDLE_CORE = new Options(true, true, true);

  private final FakeGpu gpu = new FakeGpu();
  private final VideoIndex large = index(LARGE);
  private final int[] allOfLarge = IntStream.range(0, large.order().frameCount()).toArray();

  GpuPoolTest() throws Exception {}

  private static VideoIndex index(Path file) throws VideoException, IOException {
    Natives.loadFfmpeg();
    try (PacketCursor cursor = new PacketCursor(Blob.of(file), ALONE)) {
      return new Indexer(cursor, ALONE).index();
    }
  }

  private GpuPool pool(int sessions) {
    return FakeGpu.pool(sessions, 8, gpu);
  }

  private static boolean serves(Decoder decoder, Path file, DecodeOptions options, int... frames)
      throws VideoException, IOException {
    try (Video video = decoder.open(Fixtures.source(file), options)) {
      return Fixtures.bytes(video, frames).size() == frames.length;
    } catch (DeclinedException e) {
      assertThat(e.reason()).as("a reason that lets the next request try").isEqualTo(Reason.IO);
      return false;
    }
  }

  @Test
  void tinyPicturesStayOnTheCpuUnlessTheGpuIsNamed() throws Exception {
    Decoder decoder = FakeGpu.decoder(pool(1));
    Path tiny = Fixtures.video("sound/h264.mp4");
    assertThat(serves(decoder, tiny, NAMED_FIRST, 47)).isTrue();
    assertThat(serves(decoder, tiny, AUTO, 47)).isFalse();
  }

  @Test
  void aFreeGpuTakesEvenOneFrameBeforeAnIdleCore() throws Exception {
    assertThat(serves(FakeGpu.decoder(pool(1)), LARGE, AUTO_BESIDE_AN_IDLE_CORE, 0)).isTrue();
  }

  @Test
  void aSetupWhosePicturesAreNeverExactStopsCostingDecoders() throws Exception {
    Decoder decoder = FakeGpu.decoder(pool(1));
    gpu.missingRows = 2;
    for (int video = 0; video < 20; video++) {
      try (Video opened = decoder.open(Fixtures.source(LARGE), AUTO)) {
        assertThatThrownBy(() -> Fixtures.bytes(opened, allOfLarge))
            .isInstanceOf(DeclinedException.class);
      }
    }
    assertThat(gpu.opened).hasValue(3);
  }

  @Test
  void aReadThatQueuesForANewDecoderTakesOneThatComesBack() throws Exception {
    GpuPool pool = FakeGpu.pool(1000, 8, gpu);
    Decoder decoder = FakeGpu.decoder(pool);
    serves(decoder, LARGE, ALONE, 0);
    GpuSession holder = pool.lend(large, ALONE);
    pool.usage().addDecodersBeingMade(1000);
    try (GpuSession queued = pool.lend(large, ALONE)) {
      FutureTask<Optional<Codec>> waiting = new FutureTask<>(queued::takeKept);
      new Thread(waiting).start();
      holder.close();
      assertThat(waiting.get()).hasValueSatisfying(Codec::close);
    }
  }

  @Test
  void withoutASessionAReadWaitsUnlessItMayTakeAnIdleCore() throws Exception {
    GpuPool pool = pool(1);
    serves(FakeGpu.decoder(pool), LARGE, ALONE, 0);
    for (Options options : List.of(ALONE, NAMED_FIRST, AUTO)) {
      GpuSession taken = pool.lend(large, ALONE);
      FutureTask<GpuSession> waiting = new FutureTask<>(() -> pool.lend(large, options));
      Thread thread = new Thread(waiting);
      thread.start();
      assertThatThrownBy(() -> pool.lend(large, AUTO_BESIDE_AN_IDLE_CORE))
          .isInstanceOf(DeclinedException.class)
          .hasMessageContaining("every session");
      while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(1);
      }
      assertThat(waiting).isNotDone();
      taken.close();
      waiting.get().close();
    }
  }

  @Test
  void anIdleCoreTakesAReadThatWouldQueueForANewDecoder() throws Exception {
    GpuPool pool = pool(8);
    try (GpuSession first = pool.lend(large, AUTO_BESIDE_AN_IDLE_CORE)) {
      assertThatThrownBy(() -> pool.lend(large, AUTO_BESIDE_AN_IDLE_CORE))
          .hasMessageContaining("making decoders");
      try (GpuSession second = pool.lend(large, AUTO)) {
        assertThat(second.gpu()).isSameAs(first.gpu());
      }
    }
  }

  @Test
  void theLeastBusyGpuServesUnlessAnotherHasADecoder() throws Exception {
    FakeGpu second = new FakeGpu();
    GpuPool pool = FakeGpu.pool(8, 8, gpu, second);
    try (GpuSession first = pool.lend(large, ALONE)) {
      assertThat(first.gpu()).isSameAs(gpu);
      serves(FakeGpu.decoder(pool), LARGE, ALONE, 0);
    }
    serves(FakeGpu.decoder(pool), LARGE, ALONE, 0);
    assertThat(List.of(gpu.transfers.get(), second.transfers.get())).containsExactly(0, 2);
    assertThat(second.opened).hasValue(1);
  }

  /** Takes one place of its parent's, says so, and waits to be killed. */
  public static final class Child {
    public static void main(String[] arguments) throws IOException {
      System.out.println(new Slots(Slots.familyFile(), 7, 2).take(1).isPresent());
      System.in.read();
    }
  }

  @Test
  void childProcessesShareThePlacesAndAKilledOneFreesItsOwn(@TempDir Path folder) throws Exception {
    try (FileChannel file = FileChannel.open(folder.resolve("framemill-gpu-1"), CREATE, WRITE)) {
      Slots slots = new Slots(Optional.of(file), 7, 2);
      Process child =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Djava.io.tmpdir=" + folder,
                  "-Dframemill.parent=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Child.class.getName())
              .start();
      try {
        assertThat(child.inputReader().readLine()).isEqualTo("true");
        assertThat(slots.takenAmong(8)).isOne();
        assertThat(slots.take(2)).isEmpty();
        assertThat(slots.take(1)).isPresent();
        assertThat(slots.take(1)).isEmpty();
      } finally {
        child.destroyForcibly().waitFor();
      }
      assertThat(slots.take(1)).isPresent();
    }
  }
}
