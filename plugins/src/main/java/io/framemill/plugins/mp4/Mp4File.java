package io.framemill.plugins.mp4;

import static io.framemill.plugins.mp4.Muxer.check;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_BITEXACT;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_GLOBAL_HEADER;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_encoder_by_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_from_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_packet;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_frame;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_PRI_BT709;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_SMPTE170M;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_TRC_BT709;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.av_d2q;
import static org.bytedeco.ffmpeg.global.avutil.av_inv_q;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set_int;

import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.jspecify.annotations.Nullable;

/** An encoder and a muxer that write one file in memory. The same frames give the same bytes. */
final class Mp4File implements AutoCloseable {
  // An MP4's clock has room for the rates between these.
  private static final double MIN_FPS = 1e-4;
  private static final double MAX_FPS = 1e4;
  private static final int MAX_TERM_OF_A_RATE = 240_000;

  /** Up to this quantizer, smoothing the edges of blocks takes a sixth of the time for 0.1 dB. */
  private static final int FINE = 20;

  // OpenH264 has no room for a slice above two thirds of a raw frame, as noise is. So frames are
  // sliced; those too small for that get the slower entropy coder, which packs noise tighter.
  private static final int SLICES = 4;
  private static final int MIN_SLICED_SIDE = 160;

  private final AVCodecContext encoder =
      avcodec_alloc_context3(avcodec_find_encoder_by_name("libopenh264"));
  private final Muxer muxer = new Muxer();
  private final AVPacket packet = av_packet_alloc();

  /** Frames that went into the encoder, and have not come out. */
  private int pending;

  private InstalledOpenH264.Loan loan = InstalledOpenH264.Loan.NONE;

  Mp4File(Size size, int frames, double fps, int quantizer, Optional<InstalledOpenH264> faster)
      throws VideoException {
    try {
      openEncoder(size, frames, Math.max(MIN_FPS, Math.min(MAX_FPS, fps)), quantizer);
      check(
          avcodec_parameters_from_context(muxer.addTrack(encoder.time_base()).codecpar(), encoder));
      muxer.start(frames);
      faster.ifPresent(library -> loan = library.lendTo(encoder));
    } catch (VideoException e) {
      close();
      throw e;
    }
  }

  private void openEncoder(Size size, int frames, double fps, int quantizer) throws VideoException {
    try (AVRational rate = av_d2q(fps, MAX_TERM_OF_A_RATE);
        AVRational step = av_inv_q(rate)) {
      encoder.framerate(rate).time_base(step);
    }
    encoder.height(size.height()).width(size.width()).pix_fmt(AV_PIX_FMT_YUV420P);
    encoder.qmin(quantizer).qmax(quantizer).gop_size(frames).thread_count(1);
    encoder.flags(encoder.flags() | AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT);
    // BT.601's matrix is swscale's default, so even a reader that ignores the tags is right.
    encoder.colorspace(AVCOL_SPC_SMPTE170M).color_range(AVCOL_RANGE_MPEG);
    encoder.color_primaries(AVCOL_PRI_BT709).color_trc(AVCOL_TRC_BT709);
    check(av_opt_set_int(encoder.priv_data(), "loopfilter", quantizer > FINE ? 1 : 0, 0));
    encoder.slices(Math.min(SLICES, size.height() / FfmpegMp4Encoder.BLOCK));
    boolean small = Math.min(size.height(), size.width()) < MIN_SLICED_SIDE;
    check(av_opt_set(encoder.priv_data(), "coder", small ? "cabac" : "cavlc", 0));
    check(avcodec_open2(encoder, null, (AVDictionary) null));
  }

  /** Encodes the frame whose {@code pts} is the next number; null says that none is to come. */
  void add(@Nullable AVFrame frame) throws VideoException {
    check(avcodec_send_frame(encoder, frame));
    pending += frame == null ? 0 : 1;
    int result = avcodec_receive_packet(encoder, packet);
    for (; result >= 0; result = avcodec_receive_packet(encoder, packet)) {
      muxer.write(0, packet.duration(1), encoder.time_base());
      av_packet_unref(packet);
      pending--;
    }
    if (result != AVERROR_EAGAIN() && result != AVERROR_EOF) {
      check(result);
    }
  }

  byte[] finish() throws VideoException {
    add(null);
    if (pending != 0) {
      throw Muxer.failure("the encoder left out " + pending + " frames");
    }
    return muxer.finish();
  }

  @Override
  public void close() {
    muxer.close();
    loan.close();
    avcodec_free_context(encoder);
    av_packet_free(packet);
  }
}
