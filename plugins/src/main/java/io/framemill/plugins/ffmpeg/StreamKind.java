package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NV12;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_P010LE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10LE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ420P;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;

import io.framemill.spi.Size;
import java.util.Set;

/** What decides whether a GPU can decode a stream. */
public record StreamKind(int codecId, int pixelFormat, Size size) {
  /** Other standards leave the transform's rounding open, so a GPU would give other bytes. */
  private static final Set<Integer> BIT_EXACT =
      Set.of(AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1);

  /** Returns whether a GPU that takes progressive video of this kind gives the CPU's bytes. */
  public boolean isExactOnGpu() {
    return BIT_EXACT.contains(codecId)
        && gpuFormatFor(pixelFormat) != AV_PIX_FMT_NONE
        // FFmpeg rounds a hardware frame up to even sides, which moves its pixels.
        && size.height() % 2 == 0
        && size.width() % 2 == 0;
  }

  /** Returns the layout in which a GPU holds pictures of a planar format. */
  public static int gpuFormatFor(int planarFormat) {
    return switch (planarFormat) {
      case AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVJ420P -> AV_PIX_FMT_NV12;
      case AV_PIX_FMT_YUV420P10LE -> AV_PIX_FMT_P010LE;
      default -> AV_PIX_FMT_NONE;
    };
  }

  @Override
  public String toString() {
    return "%s (%s, %s)"
        .formatted(
            avcodec_get_name(codecId).getString(),
            av_get_pix_fmt_name(pixelFormat).getString(),
            size);
  }
}
