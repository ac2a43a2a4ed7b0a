package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avutil.av_frame_copy_props;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;

import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.function.Consumer;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/** One decoder's place on a GPU. It never judges a file: whatever goes wrong, it declines. */
final class GpuDevice implements Device {
  private final Gpu gpu;
  private final StreamKind kind;
  private final Consumer<Boolean> giveBack;
  private final Picture downloaded = new Picture();
  private final Repacker repacker = new Repacker();
  private boolean served;
  private boolean failed;

  /** On closing, {@code giveBack} is told whether the GPU failed without giving a picture. */
  GpuDevice(Gpu gpu, StreamKind kind, Consumer<Boolean> giveBack) {
    this.gpu = gpu;
    this.kind = kind;
    this.giveBack = giveBack;
  }

  @Override
  public @Nullable AVCodec decoderFor(int codecId) {
    return gpu.decoderFor(codecId);
  }

  @Override
  public void attach(AVCodecContext decoder, int threads) {
    gpu.attach(decoder);
  }

  @Override
  public AVFrame download(AVFrame decoded) throws VideoException {
    if (!gpu.holds(decoded)) {
      failed = true;
      throw kind.unsupported();
    }
    // FFmpeg crops a hardware frame only at the right and the bottom, and leaves the rest in these.
    if (decoded.crop_top() != 0 || decoded.crop_left() != 0) {
      throw inexact("its pictures are cropped at the top or the left");
    }
    av_frame_unref(downloaded.frame());
    int result = gpu.transfer(decoded, downloaded.frame());
    if (result < 0) {
      throw failure("a frame cannot be fetched from it: " + Natives.errorText(result));
    }
    Size size = new Size(downloaded.frame().height(), downloaded.frame().width());
    if (!size.equals(kind.size())) {
      throw inexact("it gave a frame of " + size + " for a video of " + kind.size());
    }
    AVFrame planar =
        repacker.toPlanar(downloaded.frame(), kind.pixelFormat()).orElseThrow(kind::unsupported);
    av_frame_copy_props(planar, decoded);
    served = true;
    return planar;
  }

  /** This is about one video, so others of its kind are still tried. */
  private static DeclinedException inexact(String cause) {
    return new DeclinedException(
        Reason.UNSUPPORTED_CODEC,
        "the GPU would not be exact: " + cause + "; add ffmpeg to --decoder");
  }

  @Override
  public VideoException failure(String sign) {
    failed = true;
    return new DeclinedException(
        Reason.IO,
        "the GPU failed (" + sign + "), perhaps for lack of memory; add ffmpeg to --decoder");
  }

  @Override
  public void close() {
    downloaded.close();
    repacker.close();
    giveBack.accept(failed && !served);
  }
}
