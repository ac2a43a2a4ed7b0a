package io.framemill.plugins.nvdec;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.ffmpeg.Codec;
import io.framemill.plugins.ffmpeg.DecoderSetup;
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
import java.util.ArrayList;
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
  private static final long SECOND = 1_000_000_000;
  private static final int[] FIRST = {0};

  private record Options(boolean hasFallback, boolean automatic, int threads)
      implements DecodeOptions {}

  private static final Options ALONE = new Options(false, false, 1);
  private static final Options NAMED_FIRST = new Options(true, false, 1);
  private static final Options AUTO = new Options(true, true, 1);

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

  private GpuPool pool(int sessions, boolean idleCores) {
    GpuPool pool = new GpuPool(List.of(gpu), sessions, 8, Optional.empty(), 1);
    pool.usage().add(idleCores ? GpuUsage.Wait.ENGINES : GpuUsage.Wait.CORES, 4 * SECOND);
    return pool;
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
    Decoder decoder = FakeGpu.decoder(pool(1, false));
    Path tiny = Fixtures.video("sound/h264.mp4");
    assertThat(serves(decoder, tiny, NAMED_FIRST, 47)).isTrue();
    assertThat(serves(decoder, tiny, AUTO, 47)).isFalse();
  }

  @Test
  void aShortReadGetsADecoderOnlyOnceItsKindHasRepaidOne() throws Exception {
    Decoder decoder = FakeGpu.decoder(pool(1, false));
    double saving = GpuPayoff.saving(large, new int[] {5});
    assertThat(saving).isBetween(0.001, 0.07);
    List<Boolean> served = new ArrayList<>();
    for (int video = 0; video < 100; video++) {
      served.add(serves(decoder, LARGE, AUTO, 5));
    }
    assertThat(served).isSorted().startsWith(false).endsWith(true);
    assertThat(served.indexOf(true)).isEqualTo((int) (0.075 / saving));
    assertThat(gpu.opened).hasValue(1);
  }

  @Test
  void aNewDecoderCostsMoreBehindOthersAndARareKindIsForgotten() throws Exception {
    DecoderSetup other = index(Fixtures.video("sound/h264.mp4")).setup();
    assertThat(new GpuPayoff(1).repaysNewDecoder(other, 0.1, 0)).isTrue();
    assertThat(new GpuPayoff(1).repaysNewDecoder(other, 0.1, 1)).isFalse();
    GpuPayoff payoff = new GpuPayoff(1);
    for (int round = 0; round < 5; round++) {
      assertThat(payoff.repaysNewDecoder(other, 0.05, 0)).isFalse();
      assertThat(payoff.repaysNewDecoder(large.setup(), 0.05, 0)).isFalse();
    }
  }

  @Test
  void aSetupWhosePicturesAreNeverExactStopsCostingDecoders() throws Exception {
    Decoder decoder = FakeGpu.decoder(pool(1, false));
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
  void aVideoThatHasManyCoresToItselfStaysOnThem() {
    DecodeOptions alone = new Options(true, true, 8);
    assertThatThrownBy(() -> pool(1, true).lend(large, allOfLarge, alone))
        .hasMessageContaining("many cores");
  }

  @Test
  void aReadThatQueuesForANewDecoderTakesOneThatComesBack() throws Exception {
    GpuPool pool = FakeGpu.pool(1000, 8, gpu);
    Decoder decoder = FakeGpu.decoder(pool);
    serves(decoder, LARGE, ALONE, 0);
    GpuSession holder = pool.lend(large, FIRST, ALONE);
    pool.usage().addDecodersBeingMade(1000);
    try (GpuSession queued = pool.lend(large, FIRST, ALONE)) {
      FutureTask<Optional<Codec>> waiting = new FutureTask<>(queued::takeKept);
      new Thread(waiting).start();
      holder.close();
      assertThat(waiting.get()).hasValueSatisfying(Codec::close);
    }
  }

  @Test
  void aFullGpuPassesVideosOnOnlyWhileACoreIsFree() throws Exception {
    GpuPool pool = pool(32, true);
    List<GpuSession> busy = new ArrayList<>();
    for (int session = 0; session < 8; session++) {
      busy.add(pool.lend(large, allOfLarge, ALONE));
    }
    assertThatThrownBy(() -> pool.lend(large, allOfLarge, AUTO))
        .hasMessageContaining("engines were full");
    busy.add(pool.lend(large, allOfLarge, NAMED_FIRST));
    pool.usage().add(GpuUsage.Wait.CORES, 4 * SECOND);
    assertThatThrownBy(() -> pool.lend(large, FIRST, AUTO)).hasMessageContaining("a new decoder");
    busy.forEach(GpuSession::close);
  }

  @Test
  void aGpuIsFullOnceAReadIsNoFasterThereThanOnACore() {
    GpuCapacity capacity = new GpuCapacity();
    IntStream.range(0, 50).forEach(read -> capacity.note(1, 5, 0.25));
    assertThat(List.of(capacity.isFullWith(19), capacity.isFullWith(20)))
        .containsExactly(false, true);
    IntStream.range(0, 50).forEach(read -> capacity.note(1, 6, 60));
    assertThat(List.of(capacity.isFullWith(1), capacity.isFullWith(2)))
        .containsExactly(false, true);
  }

  @Test
  void theCoresAreFreeWhileReadsHardlyWaitForThem() {
    GpuUsage usage = new GpuUsage();
    assertThat(usage.coresAreFree()).isTrue();
    usage.add(GpuUsage.Wait.CORES, 1000 * SECOND);
    usage.add(GpuUsage.Wait.SESSION, 100_000 * SECOND);
    assertThat(usage.coresAreFree()).isFalse();
    IntStream.range(0, 10).forEach(second -> usage.add(GpuUsage.Wait.ENGINES, SECOND));
    assertThat(usage.coresAreFree()).isTrue();
  }

  @Test
  void withoutASessionItDeclinesIfTheCpuCanServeAndElseWaits() throws Exception {
    for (boolean idleCores : List.of(true, false)) {
      GpuPool pool = pool(1, idleCores);
      GpuSession taken = pool.lend(large, FIRST, NAMED_FIRST);
      FutureTask<GpuSession> waiting = new FutureTask<>(() -> pool.lend(large, FIRST, ALONE));
      new Thread(waiting).start();
      assertThatThrownBy(() -> pool.lend(large, FIRST, NAMED_FIRST))
          .isInstanceOf(DeclinedException.class)
          .hasMessageContaining("busy");
      assertThat(waiting).isNotDone();
      taken.close();
      waiting.get().close();
    }
  }

  @Test
  void theLeastBusyGpuServesUnlessAnotherHasADecoder() throws Exception {
    FakeGpu second = new FakeGpu();
    GpuPool pool = FakeGpu.pool(8, 8, gpu, second);
    try (GpuSession first = pool.lend(large, FIRST, ALONE)) {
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
