package io.framemill.plugins.nvdec;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ420P;
import static org.bytedeco.ffmpeg.global.swscale.SWS_POINT;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import io.framemill.plugins.ffmpeg.CpuDevice;
import io.framemill.plugins.ffmpeg.StreamKind;
import io.framemill.spi.Decoder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.DoublePointer;

/** Decodes on the CPU, and hands pictures over in a GPU's layout, which swscale makes. */
class FakeGpu implements Gpu {
  final AtomicInteger opened = new AtomicInteger();
  final AtomicInteger transfers = new AtomicInteger();
  volatile boolean supports = true;
  volatile boolean hasRoom = true;
  volatile int missingRows;
  volatile int damagedPacket = -1;
  volatile boolean tellsOfDamage = true;
  volatile int transfersBeforeFailure = Integer.MAX_VALUE;

  static GpuPool pool(int sessions, int keep, Gpu... gpus) {
    return new GpuPool(List.of(gpus), sessions, keep, Optional.empty());
  }

  static Decoder decoder(GpuPool pool) {
    return NvdecDecoder.on(() -> new Gpu.Found(List.of(), Optional.empty()), () -> pool);
  }

  @Override
  public AVCodec decoderFor(int codecId) {
    return CpuDevice.INSTANCE.decoderFor(codecId);
  }

  @Override
  public void attach(AVCodecContext decoder) {
    opened.incrementAndGet();
    decoder.apply_cropping(0);
  }

  /** This sees each picture first, and so crops it as FFmpeg does a hardware frame. */
  @Override
  public int layoutOf(AVFrame picture) {
    if (picture.opaque() == null) {
      picture.width(picture.width() - (int) picture.crop_right()).crop_right(0);
      picture.height(picture.height() - (int) picture.crop_bottom() - missingRows).crop_bottom(0);
      picture.opaque(picture);
    }
    return supports ? StreamKind.gpuFormatFor(picture.format()) : AV_PIX_FMT_NONE;
  }

  @Override
  public boolean isDamaged(AVFrame picture) throws IOException {
    if (!tellsOfDamage) {
      throw new IOException("the driver gave the error 801");
    }
    return picture.pts() == damagedPacket;
  }

  @Override
  public int transfer(AVFrame picture, AVFrame target) {
    if (transfers.incrementAndGet() > transfersBeforeFailure) {
      return org.bytedeco.ffmpeg.presets.avutil.AVERROR_ENOMEM();
    }
    int width = picture.width();
    int height = picture.height();
    int format = picture.format() == AV_PIX_FMT_YUVJ420P ? AV_PIX_FMT_YUV420P : picture.format();
    SwsContext packer =
        sws_getContext(
            width,
            height,
            format,
            width,
            height,
            target.format(),
            SWS_POINT,
            null,
            null,
            (DoublePointer) null);
    sws_scale(
        packer, picture.data(), picture.linesize(), 0, height, target.data(), target.linesize());
    sws_freeContext(packer);
    return 0;
  }

  @Override
  public boolean hasRoomFor(StreamKind kind) {
    return hasRoom;
  }
}
