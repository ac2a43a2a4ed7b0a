package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AAC;
import static org.bytedeco.ffmpeg.global.avcodec.av_get_audio_frame_duration;
import static org.bytedeco.ffmpeg.global.avcodec.av_get_exact_bits_per_sample;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_close;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_init;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_parse2;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;

import io.framemill.plugins.container.Bitstream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVCodecParserContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Tells how long each packet of a track lasts, to the sample. Containers round that, or leave it
 * out. It decodes a packet only where nothing cheaper tells.
 */
final class PacketLengths implements AutoCloseable {
  private static final int NO_HEADER = -1;

  private final SoundCodec codec;
  private final int codecId;
  private final int bitsPerSample;
  private final @Nullable AVCodecParserContext parser;
  private final BytePointer parsed = new BytePointer((Pointer) null);
  private final IntPointer parsedSize = new IntPointer(1);
  private double lastSeconds;
  private int lastHeader = NO_HEADER;

  PacketLengths(AVCodecParameters parameters, ByteBuffer setup) {
    codec = new SoundCodec(parameters, setup);
    codecId = parameters.codec_id();
    bitsPerSample = av_get_exact_bits_per_sample(codecId);
    // AAC's parser tells no length.
    parser = codecId == AV_CODEC_ID_AAC ? null : av_parser_init(codecId);
    if (parser != null) {
      parser.flags(parser.flags() | AVCodecParserContext.PARSER_FLAG_COMPLETE_FRAMES);
    }
  }

  /**
   * Returns the seconds of the next packet; empty until one has been understood.
   *
   * @param hasContent whether its bytes were fetched; else it is taken to be like the last
   */
  OptionalDouble next(AVPacket packet, boolean hasContent) {
    AVCodecContext context = codec.context();
    if (bitsPerSample > 0 && lastSeconds > 0) {
      return OptionalDouble.of(
          (double) av_get_audio_frame_duration(context, packet.size()) / context.sample_rate());
    }
    if (hasContent) {
      int samples = parse(packet);
      int header = aacHeader(packet);
      if (lastSeconds > 0 && samples > 0 && context.sample_rate() > 0) {
        lastSeconds = (double) samples / context.sample_rate();
      } else if (lastSeconds == 0 || codecId != AV_CODEC_ID_AAC || header != lastHeader) {
        return decode(packet, header);
      }
    }
    return last();
  }

  private OptionalDouble decode(AVPacket packet, int header) {
    Optional<List<Samples>> decoded = codec.decode(SoundCodec.bytesOf(packet));
    if (decoded.isEmpty()) {
      return last();
    }
    lastHeader = header;
    lastSeconds = decoded.get().stream().mapToDouble(Samples::seconds).sum();
    return OptionalDouble.of(lastSeconds);
  }

  private OptionalDouble last() {
    return lastSeconds > 0 ? OptionalDouble.of(lastSeconds) : OptionalDouble.empty();
  }

  private int parse(AVPacket packet) {
    if (parser == null) {
      return 0;
    }
    av_parser_parse2(
        parser,
        codec.context(),
        parsed,
        parsedSize,
        packet.data(),
        packet.size(),
        AV_NOPTS_VALUE,
        AV_NOPTS_VALUE,
        -1);
    return parser.duration();
  }

  /**
   * AAC's packets all last as long, unless they have ADTS headers, whose third byte has the rate.
   */
  private static int aacHeader(AVPacket packet) {
    ByteBuffer bytes = Bitstream.bytes(packet);
    return bytes.limit() > 2 && bytes.getChar(0) >> 4 == 0xfff ? bytes.get(2) & 0xff : NO_HEADER;
  }

  @Override
  public void close() {
    if (parser != null) {
      av_parser_close(parser);
    }
    parsedSize.close();
    codec.close();
  }
}
