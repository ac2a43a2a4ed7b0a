package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.plugins.Fixtures;
import io.framemill.spi.Arguments;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Size;
import io.framemill.spi.Source;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.testing.DecoderContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything up to the device, on a stand-in for it. */
class NvdecTest {
  private static final StreamKind KIND =
      new StreamKind(AV_CODEC_ID_H264, AV_PIX_FMT_YUV420P, new Size(64, 96));
  private static final DecodeOptions WITH_FALLBACK =
      new DecodeOptions() {
        @Override
        public boolean hasFallback() {
          return true;
        }
      };

  private final FakeGpu gpu = new FakeGpu();

  private static GpuPool pool(int sessions, Gpu... gpus) {
    return new GpuPool(() -> new Gpu.Found(List.of(gpus), Optional.empty()), sessions);
  }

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
            read(NvdecDecoder.on(pool(1, gpu)), "sound/" + name, 3, 20, 47)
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
    assertThatThrownBy(() -> read(NvdecDecoder.on(pool(1, gpu)), "sound/mpeg2.ts", 0))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("mpeg2video");
    assertThat(gpu.opened).hasValue(0);
  }

  @ParameterizedTest
  @CsvSource({
    "sound/vp9-odd-size.webm, 0, 51x75",
    "special/top-crop.mp4, 0, cropped at the top",
    "sound/h264-size-changes.ts, 60, a frame of 48x64"
  })
  void declinesGeometryThatAGpuGetsWrong(String name, int frame, String cause) {
    assertThatThrownBy(() -> read(NvdecDecoder.on(pool(1, gpu)), name, frame))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void declinesAFrameOfAnotherSizeButGoesOnTryingItsKind() throws Exception {
    Decoder decoder = NvdecDecoder.on(pool(1, gpu));
    gpu.extraRows = 2;
    for (int video = 0; video < 5; video++) {
      assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
          .isInstanceOf(DeclinedException.class)
          .hasMessageContaining("a frame of 66x96");
    }
    gpu.extraRows = 0;
    assertThat(read(decoder, "sound/h264.mp4", 0)).hasSize(1);
  }

  @Test
  void stopsTryingAKindThatKeepsComingBackFromTheCpu() throws Exception {
    Decoder decoder = NvdecDecoder.on(pool(1, gpu));
    gpu.supports = false;
    for (int video = 0; video < 10; video++) {
      assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0))
          .isInstanceOf(DeclinedException.class);
    }
    assertThat(gpu.opened).hasValue(3);
    gpu.supports = true;
    assertThat(read(decoder, "sound/vp9.webm", 0)).hasSize(1);
  }

  @Test
  void declinesWhenMemoryRunsOutAndFreesItsPlace() throws Exception {
    Decoder decoder = NvdecDecoder.on(pool(1, gpu));
    gpu.transfersBeforeFailure = 1;
    assertThatThrownBy(() -> read(decoder, "sound/h264.mp4", 0, 1))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("memory");
    gpu.transfersBeforeFailure = Integer.MAX_VALUE;
    assertThat(read(decoder, "sound/h264.mp4", 0, 1)).hasSize(2);
  }

  @Test
  void leavesTheVerdictOnDamageToTheCpu() {
    assertThatThrownBy(() -> read(NvdecDecoder.on(pool(1, gpu)), "damaged/noise-h264.mp4", 20))
        .isInstanceOf(DeclinedException.class);
  }

  @Test
  void usesSeveralGpusInTurn() throws Exception {
    FakeGpu second = new FakeGpu();
    Decoder decoder = NvdecDecoder.on(pool(2, gpu, second));
    for (int video = 0; video < 4; video++) {
      read(decoder, "sound/h264.mp4", 0);
    }
    assertThat(List.of(gpu.opened.get(), second.opened.get())).containsExactly(2, 2);
  }

  @Test
  void whenAllAreBusyItDeclinesIfTheCpuCanServeAndElseWaits() throws Exception {
    GpuPool pool = pool(1, gpu);
    Device taken = pool.lend(KIND, WITH_FALLBACK);
    assertThatThrownBy(() -> pool.lend(KIND, WITH_FALLBACK))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("busy");
    FutureTask<Device> waiting = new FutureTask<>(() -> pool.lend(KIND, DecodeOptions.DEFAULTS));
    new Thread(waiting).start();
    assertThat(waiting).isNotDone();
    taken.close();
    waiting.get().close();
  }

  @Nested
  class Contract extends DecoderContract {
    @Override
    protected DecoderFactory factory() {
      return new NvdecDecoder();
    }

    @Override
    protected Decoder decoder() {
      return NvdecDecoder.on(pool(1, gpu));
    }

    @Override
    protected List<Source> sources() {
      return List.of(Fixtures.source(Fixtures.video("sound/hevc-open-gop.mp4")));
    }
  }
}
