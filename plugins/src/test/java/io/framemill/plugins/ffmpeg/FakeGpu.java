package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NV12;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_P010LE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10LE;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.swscale.SWS_POINT;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import java.util.concurrent.atomic.AtomicInteger;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.DoublePointer;

/** Decodes on the CPU, and hands pictures over in a GPU's layout, which swscale makes. */
final class FakeGpu implements Gpu {
  final AtomicInteger opened = new AtomicInteger();
  final AtomicInteger transfers = new AtomicInteger();
  boolean supports = true;
  int extraRows;
  int transfersBeforeFailure = Integer.MAX_VALUE;

  @Override
  public AVCodec decoderFor(int codecId) {
    return CpuDevice.INSTANCE.decoderFor(codecId);
  }

  @Override
  public void attach(AVCodecContext decoder) {
    opened.incrementAndGet();
    // As for a hardware frame, the crop is left to the transfer, which drops only its far sides.
    decoder.apply_cropping(0);
  }

  @Override
  public boolean holds(AVFrame picture) {
    return supports;
  }

  @Override
  public int transfer(AVFrame picture, AVFrame target) {
    if (transfers.incrementAndGet() > transfersBeforeFailure) {
      return org.bytedeco.ffmpeg.presets.avutil.AVERROR_ENOMEM();
    }
    int layout = picture.format() == AV_PIX_FMT_YUV420P10LE ? AV_PIX_FMT_P010LE : AV_PIX_FMT_NV12;
    int width = picture.width() - (int) picture.crop_right();
    int height = picture.height() - (int) picture.crop_bottom();
    av_frame_get_buffer(target.format(layout).width(width).height(height + extraRows), 0);
    SwsContext packer =
        sws_getContext(
            width,
            height,
            picture.format(),
            width,
            height,
            layout,
            SWS_POINT,
            null,
            null,
            (DoublePointer) null);
    sws_scale(
        packer, picture.data(), picture.linesize(), 0, height, target.data(), target.linesize());
    sws_freeContext(packer);
    return 0;
  }
}
