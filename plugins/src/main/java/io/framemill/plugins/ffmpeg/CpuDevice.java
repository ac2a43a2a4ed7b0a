package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder_by_name;

import io.framemill.plugins.container.Faults;
import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.jspecify.annotations.Nullable;

/** FFmpeg's software decoders, which have the last word on a file. */
public final class CpuDevice implements Device {
  public static final Device INSTANCE = new CpuDevice();

  private CpuDevice() {}

  @Override
  public @Nullable AVCodec decoderFor(int codecId) {
    // FFmpeg's own AV1 decoder only drives hardware.
    return codecId == AV_CODEC_ID_AV1
        ? avcodec_find_decoder_by_name("libaom-av1")
        : avcodec_find_decoder(codecId);
  }

  @Override
  public void attach(AVCodecContext decoder, int threads) {
    // Slice threads switch off H.264's error tracking, and so would hide damage.
    decoder.thread_type(AVCodecContext.FF_THREAD_FRAME).thread_count(threads);
  }

  @Override
  public VideoException failure(String sign) {
    return Faults.damaged(sign);
  }
}
