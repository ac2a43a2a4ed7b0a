package io.framemill.plugins.nvdec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.container.PacketCursor;
import io.framemill.plugins.ffmpeg.FfmpegDecoder;
import io.framemill.plugins.ffmpeg.Indexer;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Frame;
import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.testing.DecoderContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything up to the device, on a stand-in for it. */
class NvdecTest {
  private static final DecodeOptions WITH_FALLBACK =
      new DecodeOptions() {
        @Override
        public boolean hasFallback() {
          return true;
        }
      };

  private final FakeGpu gpu = new FakeGpu();
  private final Decoder decoder = FakeGpu.decoder(FakeGpu.pool(1, 4, gpu));

  private static List<ByteBuffer> read(Decoder decoder, String name, int... frames)
      throws VideoException, IOException {
    try (Video video = decoder.open(Fixtures.source(Fixtures.video(name)), WITH_FALLBACK)) {
      return Fixtures.bytes(video, frames);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"h264.mp4", "hevc-10-bit.mp4", "vp9.webm", "av1.webm", "h264-size-changes.ts"})
  void repackedFramesEqualPlanarOnesAndOnlyWantedOnesLeaveTheDevice(String name) throws Exception {
    assertThat(
            read(decoder, "sound/" + name, 3, 20, 47)
                .equals(read(new FfmpegDecoder(), "sound/" + name, 3, 20, 47)))
        .isTrue();
    assertThat(gpu.transfers).hasValue(3);
  }

  @Test
  void saysWhatIsMissingWhereThereIsNoDriver() {
    assumeTrue(CudaGpu.findAll().all().isEmpty(), "this machine has a GPU");
    Decoder real = new NvdecDecoder().create(Arguments.parse(new NvdecDecoder(), ""));
    assertThat(real.missingRequirement()).get().asString().containsAnyOf("libcuda", "libnvcuvid");
    assertThatThrownBy(() -> read(real, "sound/h264.mp4", 0)).isInstanceOf(DeclinedException.class);
  }

  @Test
  void declinesACodecThatIsNotBitExactWithoutAskingTheDevice() {
    assertThatThrownBy(() -> read(decoder, "sound/mpeg2.ts", 0))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("mpeg2video");
    assertThat(gpu.opened).hasValue(0);
  }

  @ParameterizedTest
  @CsvSource({
    "sound/vp9-odd-size.webm, 0, 51x75",
    "special/top-crop.mp4, 0, cropped at the top",
    "sound/h264-size-changes.ts, 60, a frame of 48x64",
    "one-size/h264-full-then-limited.mp4, 20, to limited range",
    "one-size/hevc-full-then-limited.mp4, 20, to limited range",
    "sound/h264-interlaced.mp4, 0, interlaced h264",
    "one-size/h264-film-grain.h264, 0, film grain"
  })
  void declinesWhatAGpuGetsWrong(String name, int frame, String cause) {
    assertThatThrownBy(() -> read(decoder, name, frame))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void declinesAFrameOfAnotherSizeButGoesOnTryingItsKind() throws Exception {
    gpu.missingRows = 2;
    for (int video = 0; video < 5; video++) {
      assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
          .isInstanceOf(DeclinedException.class)
          .hasMessageContaining("a frame of 62x96");
    }
    gpu.missingRows = 0;
    assertThat(read(decoder, "sound/h264.mp4", 0)).hasSize(1);
  }

  @Test
  void stopsTryingAKindThatKeepsComingBackFromTheCpu() throws Exception {
    gpu.supports = false;
    for (int video = 0; video < 10; video++) {
      assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
          .isInstanceOf(DeclinedException.class)
          .hasMessageContaining("this GPU has no decoder for h264 (yuv420p, 64x96)")
          .hasMessageNotContaining("memory");
    }
    assertThat(gpu.opened).hasValue(3);
    gpu.supports = true;
    assertThat(read(decoder, "sound/vp9.webm", 0)).hasSize(1);
  }

  @Test
  void whenMemoryRunsOutItSaysSoAndFreesItsPlaceAndWhatItKept() throws Exception {
    read(decoder, "sound/vp9.webm", 0);
    gpu.hasRoom = false;
    gpu.supports = false;
    assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
        .hasMessageContaining("no memory free");
    gpu.supports = true;
    gpu.transfersBeforeFailure = 2;
    assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0, 1))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("no memory free");
    gpu.transfersBeforeFailure = Integer.MAX_VALUE;
    assertThat(read(decoder, "sound/vp9.webm", 0, 1)).hasSize(2);
    assertThat(gpu.opened).hasValue(4);
  }

  @Test
  void aRetainedFrameKeepsItsPixelsWhileBuffersAreUsedAgain() throws Exception {
    List<ByteBuffer> retained = new ArrayList<>();
    try (Video video =
        decoder.open(Fixtures.source(Fixtures.video("sound/h264.mp4")), WITH_FALLBACK)) {
      List<Frame> frames = new ArrayList<>();
      video.read(
          Fixtures.all(video),
          (index, frame) -> {
            if (index % 20 == 0) {
              frames.add(frame.retain());
            }
          });
      for (Frame frame : frames) {
        retained.add(ByteBuffer.wrap(frame.rgb().toBytes()));
      }
    }
    assertThat(retained.equals(read(new FfmpegDecoder(), "sound/h264.mp4", 0, 20, 40))).isTrue();
  }

  @Test
  void soundIsReadWhileTheDeviceIsFed() throws Exception {
    DecodeOptions withSound =
        new DecodeOptions() {
          @Override
          public boolean sound() {
            return true;
          }
        };
    Source source = Fixtures.source(Fixtures.video("../audio/aac.mkv"));
    SoundFormat format = new SoundFormat(8000, 1);
    try (Video video = decoder.open(source, withSound);
        Video plain = new FfmpegDecoder().open(source, withSound)) {
      Sound sound = video.sound().orElseThrow();
      FloatBuffer heard = FloatBuffer.allocate(180 * 800);
      video.read(
          Fixtures.all(video),
          (index, frame) ->
              heard.put(
                  assertDoesNotThrow(() -> sound.read(800L * index, 800, format)).samples()[0]));
      assertThat(
              Arrays.equals(
                  heard.array(),
                  plain.sound().orElseThrow().read(0, heard.capacity(), format).samples()[0]))
          .isTrue();
    }
  }

  @Test
  void aCallerThatFailsFreesItsPlace() throws Exception {
    try (Video video =
        decoder.open(Fixtures.source(Fixtures.video("sound/h264.mp4")), WITH_FALLBACK)) {
      assertThatThrownBy(
              () ->
                  video.read(
                      Fixtures.all(video),
                      (index, frame) -> {
                        throw new IllegalStateException("a bug");
                      }))
          .hasMessage("a bug");
      assertThat(Fixtures.bytes(video, 3).equals(read(new FfmpegDecoder(), "sound/h264.mp4", 3)))
          .isTrue();
    }
  }

  @Test
  void aCallerThatWaitsForAnotherVideoGivesItTheOnlySessionAndThenGoesOn() throws Exception {
    Source source = Fixtures.source(Fixtures.video("sound/h264.mp4"));
    List<ByteBuffer> frames = new ArrayList<>();
    try (Video video = decoder.open(source, DecodeOptions.DEFAULTS);
        Video other = decoder.open(source, DecodeOptions.DEFAULTS)) {
      video.read(
          Fixtures.all(video),
          (index, frame) -> {
            if (index == 5) {
              assertThatCode(() -> Fixtures.bytes(other, 0)).doesNotThrowAnyException();
            }
            frames.add(ByteBuffer.wrap(frame.rgb().toBytes()));
          });
      assertThat(frames.equals(read(new FfmpegDecoder(), "sound/h264.mp4", Fixtures.all(video))))
          .isTrue();
    }
  }

  @Test
  void releasesTheCoreOnlyForAReadThatItTakes() throws Exception {
    AtomicInteger released = new AtomicInteger();
    DecodeOptions counting =
        new DecodeOptions() {
          @Override
          public void releaseCore() {
            released.incrementAndGet();
          }
        };
    try (Video taken = decoder.open(Fixtures.source(Fixtures.video("sound/h264.mp4")), counting);
        Video declined =
            decoder.open(Fixtures.source(Fixtures.video("sound/mpeg2.ts")), counting)) {
      Fixtures.bytes(taken, 0);
      assertThatThrownBy(() -> Fixtures.bytes(declined, 0)).isInstanceOf(DeclinedException.class);
    }
    assertThat(released).hasValue(1);
    assertThat(decoder.describe())
        .containsEntry("decoders", "1 created, 0 reused")
        .containsKey("waits for");
  }

  /** Whichever picture is damaged, no frame that was decoded after it has been handed over. */
  @ParameterizedTest
  @ValueSource(strings = {"sound/h264.mp4", "sound/hevc-open-gop.mp4"})
  void aDamagedPictureSendsTheVideoToTheCpuAlsoIfItIsOnlyAReference(String name) throws Exception {
    Natives.loadFfmpeg();
    int[] packetOfFrame;
    try (PacketCursor cursor = new PacketCursor(Blob.of(Fixtures.video(name)), WITH_FALLBACK)) {
      packetOfFrame = new Indexer(cursor, WITH_FALLBACK).index().order().packetOfFrame();
    }
    for (int damaged = 0; damaged < packetOfFrame.length; damaged++) {
      gpu.damagedPacket = damaged;
      List<Integer> packets = new ArrayList<>();
      try (Video video = decoder.open(Fixtures.source(Fixtures.video(name)), WITH_FALLBACK)) {
        assertThatThrownBy(
                () ->
                    video.read(
                        Fixtures.all(video), (frame, picture) -> packets.add(packetOfFrame[frame])))
            .isInstanceOf(DeclinedException.class)
            .hasMessageContaining("a damaged picture");
      }
      assertThat(packets).allMatch(packet -> packet < gpu.damagedPacket);
    }
    gpu.damagedPacket = 0;
    assertThatThrownBy(() -> read(decoder, name, 3)).hasMessageContaining("a damaged picture");
  }

  @Test
  void picturesThatAnEditListHidesAreAskedAboutAndStayHidden() throws Exception {
    String name = "sound/h264-edit-list.mp4";
    assertThat(read(decoder, name, 0, 1, 9).equals(read(new FfmpegDecoder(), name, 0, 1, 9)))
        .isTrue();
    gpu.damagedPacket = 0;
    assertThatThrownBy(() -> read(decoder, name, 0, 1, 9))
        .hasMessageContaining("a damaged picture");
  }

  @Test
  void aDriverThatDoesNotTellOfDamageGetsNoH264() throws Exception {
    gpu.tellsOfDamage = false;
    assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("cannot tell whether");
    assertThat(read(decoder, "sound/vp9.webm", 0)).hasSize(1);
  }

  @Test
  void theBundledFfmpegHasTheKnownLayout() {
    assertThat(Natives.knowsPrivateStructs()).isTrue();
  }

  /** Were the last frame handed over, the CPU would have nothing left to judge. */
  @ParameterizedTest
  @MethodSource("damagedFiles")
  void leavesTheVerdictOnDamageToTheCpu(Path file) throws Exception {
    for (int last = 0; last < 48; last++) {
      int[] frames = {last};
      Throwable onCpu = catchThrowable(() -> read(new FfmpegDecoder(), file.toString(), frames));
      Throwable onGpu =
          catchThrowable(
              () -> {
                try (Video video =
                    FakeGpu.decoder(FakeGpu.pool(1, 0, gpu))
                        .open(Fixtures.source(file), WITH_FALLBACK)) {
                  video.read(
                      frames, (index, frame) -> assertThat(onCpu).as("the CPU's verdict").isNull());
                }
              });
      assertThat(onGpu == null ? onCpu == null : onGpu instanceof DeclinedException)
          .as("frame %d: %s", last, onGpu)
          .isTrue();
    }
  }

  static Stream<Path> damagedFiles() {
    return Stream.of("noise-h264.mp4", "noise-hevc-open-gop.mkv")
        .map(name -> Fixtures.video("damaged/" + name));
  }

  @Nested
  class Contract extends DecoderContract {
    @Override
    protected DecoderFactory factory() {
      return new NvdecDecoder();
    }

    @Override
    protected Decoder decoder() {
      return decoder;
    }

    @Override
    protected List<Source> sources() {
      return List.of(Fixtures.source(Fixtures.video("sound/hevc-open-gop.mp4")));
    }
  }
}
