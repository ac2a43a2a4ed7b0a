package io.framemill.plugins.mp4;

import static io.framemill.plugins.mp4.Muxer.check;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_BITEXACT;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_GLOBAL_HEADER;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_encoder_by_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_packet;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_frame;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_SAMPLE_FMT_FLTP;
import static org.bytedeco.ffmpeg.global.avutil.av_channel_layout_copy;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_make_writable;
import static org.bytedeco.ffmpeg.global.avutil.av_make_q;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set_int;

import io.framemill.plugins.sound.Downmix;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVChannelLayout;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.javacpp.FloatPointer;
import org.jspecify.annotations.Nullable;

/** Encodes sound as AAC, and holds the packets, which are a tenth of its size. */
final class AacEncoder implements AutoCloseable {
  static final List<Integer> RATES =
      List.of(
          7350, 8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 64_000,
          88_200, 96_000);

  /** That is 288 kbit/s for stereo at 48 kHz, since this is a second lossy coding of most sound. */
  private static final int BITS_A_SAMPLE = 3;

  private final AVCodecContext encoder =
      avcodec_alloc_context3(avcodec_find_encoder_by_name("aac"));
  private final AVFrame frame = av_frame_alloc();
  private final List<AVPacket> packets = new ArrayList<>();
  private long samples;

  /** How many samples of the frame are filled. */
  private int filled;

  AacEncoder(SoundFormat format) throws VideoException {
    try (AVRational tick = av_make_q(1, format.rate());
        AVChannelLayout speakers = Downmix.usualLayout(format.channels())) {
      encoder.sample_rate(format.rate()).sample_fmt(AV_SAMPLE_FMT_FLTP).time_base(tick);
      check(av_channel_layout_copy(encoder.ch_layout(), speakers));
      encoder.bit_rate((long) BITS_A_SAMPLE * format.rate() * format.channels()).thread_count(1);
      encoder.flags(encoder.flags() | AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT);
      // With so many bits, a search for the best use of them gains little, and no band need be
      // replaced by noise or merged with the other channel's.
      check(av_opt_set(encoder.priv_data(), "aac_coder", "fast", 0));
      check(av_opt_set_int(encoder.priv_data(), "aac_pns", 0, 0));
      check(av_opt_set_int(encoder.priv_data(), "aac_is", 0, 0));
      check(avcodec_open2(encoder, null, (AVDictionary) null));
      frame.format(AV_SAMPLE_FMT_FLTP).sample_rate(format.rate()).nb_samples(encoder.frame_size());
      check(av_channel_layout_copy(frame.ch_layout(), encoder.ch_layout()));
      check(av_frame_get_buffer(frame, 0));
    } catch (VideoException e) {
      close();
      throw e;
    }
  }

  AVCodecContext context() {
    return encoder;
  }

  void add(Waveform sound) throws VideoException {
    for (int done = 0, some; done < sound.length(); done += some) {
      check(av_frame_make_writable(frame));
      some = Math.min(sound.length() - done, encoder.frame_size() - filled);
      for (int channel = 0; channel < sound.channels(); channel++) {
        new FloatPointer(frame.extended_data(channel))
            .position(filled)
            .put(sound.samples()[channel], done, some);
      }
      filled += some;
      if (filled == encoder.frame_size()) {
        sendFrame();
      }
    }
  }

  /** Returns all packets, which stay this object's to free. */
  List<AVPacket> finish() throws VideoException {
    if (filled > 0) {
      sendFrame();
    }
    send(null);
    return packets;
  }

  double seconds() {
    return (double) (samples + filled) / encoder.sample_rate();
  }

  private void sendFrame() throws VideoException {
    send(frame.nb_samples(filled).pts(samples));
    samples += filled;
    filled = 0;
  }

  private void send(@Nullable AVFrame next) throws VideoException {
    check(avcodec_send_frame(encoder, next));
    AVPacket packet = av_packet_alloc();
    int result = avcodec_receive_packet(encoder, packet);
    for (; result >= 0; result = avcodec_receive_packet(encoder, packet)) {
      packets.add(packet);
      packet = av_packet_alloc();
    }
    av_packet_free(packet);
    if (result != AVERROR_EAGAIN() && result != AVERROR_EOF) {
      check(result);
    }
  }

  @Override
  public void close() {
    packets.forEach(packet -> av_packet_free(packet));
    av_frame_free(frame);
    avcodec_free_context(encoder);
  }
}
