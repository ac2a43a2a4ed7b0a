package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG2_SKIP_MANUAL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MP3;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_OPUS;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_CRCCHECK;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_EXPLODE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_INPUT_BUFFER_PADDING_SIZE;
import static org.bytedeco.ffmpeg.global.avcodec.av_new_packet;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder_by_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AV_SAMPLE_FMT_FLT;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_mallocz;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacpp.BytePointer;

/** One of FFmpeg's decoders of sound, open. It trims nothing: the index says what is heard. */
final class SoundCodec implements AutoCloseable {
  private final AVCodecContext context;
  private final AVPacket packet = av_packet_alloc();
  private final AVFrame frame = av_frame_alloc();
  private final boolean isOpen;

  SoundCodec(AVCodecParameters parameters, ByteBuffer setup) {
    int id = parameters.codec_id();
    // FFmpeg's own Opus decoder holds some samples of speech back, so its packets' lengths vary.
    AVCodec preferred = id == AV_CODEC_ID_OPUS ? avcodec_find_decoder_by_name("libopus") : null;
    AVCodec decoder = preferred == null ? avcodec_find_decoder(id) : preferred;
    context = avcodec_alloc_context3(decoder);
    avcodec_parameters_to_context(context, parameters);
    if (setup.hasRemaining()) {
      av_free(context.extradata());
      BytePointer copy =
          new BytePointer(av_mallocz(setup.remaining() + AV_INPUT_BUFFER_PADDING_SIZE));
      copy.capacity(setup.remaining()).asByteBuffer().put(setup.duplicate());
      context.extradata(copy).extradata_size(setup.remaining());
    }
    context
        .flags2(AV_CODEC_FLAG2_SKIP_MANUAL)
        .thread_count(1)
        .request_sample_fmt(AV_SAMPLE_FMT_FLT);
    // Old encoders of MP3 wrote wrong checksums, which no player minds.
    context.err_recognition(id == AV_CODEC_ID_MP3 ? AV_EF_EXPLODE : AV_EF_EXPLODE | AV_EF_CRCCHECK);
    isOpen = avcodec_open2(context, decoder, (AVDictionary) null) >= 0;
  }

  AVCodecContext context() {
    return context;
  }

  /** Returns the samples of the next packet, which may be none; empty if it is damaged. */
  Optional<List<Samples>> decode(byte[] bytes) {
    if (av_new_packet(packet, bytes.length) < 0) {
      throw new OutOfMemoryError("no native memory for a packet");
    }
    packet.data().put(bytes);
    boolean intact = isOpen && avcodec_send_packet(context, packet) >= 0;
    av_packet_unref(packet);
    List<Samples> decoded = new ArrayList<>();
    int result = isOpen ? avcodec_receive_frame(context, frame) : AVERROR_EOF;
    for (; result >= 0; result = avcodec_receive_frame(context, frame)) {
      intact &= frame.decode_error_flags() == 0 && Samples.arePlausible(frame);
      if (intact) {
        decoded.add(Samples.of(frame));
      }
    }
    return intact && result == AVERROR_EAGAIN() ? Optional.of(decoded) : Optional.empty();
  }

  static byte[] bytesOf(AVPacket packet) {
    byte[] bytes = new byte[packet.size()];
    packet.data().get(bytes);
    return bytes;
  }

  @Override
  public void close() {
    av_frame_free(frame);
    av_packet_free(packet);
    avcodec_free_context(context);
  }
}
