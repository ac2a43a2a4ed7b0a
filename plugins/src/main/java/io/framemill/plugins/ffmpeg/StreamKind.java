package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP8;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;

import io.framemill.spi.DeclinedException;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;

/** What decides whether a GPU can decode a stream. */
record StreamKind(int codecId, int pixelFormat, Size size) {
  /** Other standards leave the transform's rounding open, so a GPU would give other bytes. */
  private static final Set<Integer> BIT_EXACT =
      Set.of(AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1);

  /** Returns the kind of a stream, and declines one that no GPU should be asked about. */
  static StreamKind of(AVCodecParameters codec, VideoIndex index) throws DeclinedException {
    StreamKind kind =
        new StreamKind(codec.codec_id(), index.display().pixelFormat(), index.display().stored());
    if (!BIT_EXACT.contains(kind.codecId)
        || !Repacker.gives(kind.pixelFormat)
        || index.display().interlaced()
        // FFmpeg rounds a hardware frame up to even sides, which moves its pixels.
        || kind.size.height() % 2 != 0
        || kind.size.width() % 2 != 0) {
      throw kind.unsupported();
    }
    if (index.salvaged().isPresent()) {
      throw new DeclinedException(
          Reason.DAMAGED, "only the CPU salvages damaged video; add ffmpeg to --decoder");
    }
    return kind;
  }

  DeclinedException unsupported() {
    return new DeclinedException(
        Reason.UNSUPPORTED_CODEC,
        "the GPU does not decode this %s (%s, %s) exactly; add ffmpeg to --decoder"
            .formatted(
                avcodec_get_name(codecId).getString(),
                av_get_pix_fmt_name(pixelFormat).getString(),
                size));
  }
}
