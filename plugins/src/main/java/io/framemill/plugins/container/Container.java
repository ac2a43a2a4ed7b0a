package io.framemill.plugins.container;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;
import static org.bytedeco.ffmpeg.global.avcodec.av_codec_is_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.av_codec_iterate;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.avformat_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_find_stream_info;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_AUDIO;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_free;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_set;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set;
import static org.bytedeco.ffmpeg.presets.avutil.AVERROR_EAGAIN;

import io.framemill.plugins.picture.Natives;
import io.framemill.spi.DeclinedException;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.javacpp.Pointer;

/** A file that FFmpeg has open, with all of its tracks. */
final class Container implements AutoCloseable {
  // Only formats that hold their own media: a playlist must not lead to other files or hosts.
  // The audio formats are here so that they are reported as having no video.
  private static final String FORMATS =
      "mov,matroska,avi,mpegts,mpeg,flv,asf,gif,apng,ogg,mxf,nut,rm,dv,wtv,ivf,yuv4mpegpipe,"
          + "h264,hevc,vvc,obu,av1,m4v,mpegvideo,vc1,h263,mp3,wav,flac,aac";
  private static final String VIDEO_DECODERS = decodersOf(AVMEDIA_TYPE_VIDEO);

  private final BlobIo io;
  private final AVFormatContext format;
  private final AVPacket packet;
  private int readError;

  Container(SeekableByteChannel channel, String fileName, DecodeOptions options)
      throws VideoException, IOException {
    this(channel, fileName, options, true);
  }

  /** Without edit lists, an MP4's packets have the times that their own tracks give them. */
  Container(SeekableByteChannel channel, String fileName, DecodeOptions options, boolean editLists)
      throws VideoException, IOException {
    io = new BlobIo(channel, Avi.withoutCutIndex(channel), options);
    format = avformat_alloc_context();
    packet = av_packet_alloc();
    io.attachTo(format);
    // Names mislead, so content decides. Only a row of JPEGs cannot be told from a photograph.
    boolean motionJpeg = fileName.toLowerCase(Locale.ROOT).matches(".*\\.mjpe?g");
    av_opt_set(format, "format_whitelist", motionJpeg ? FORMATS + ",mjpeg,jpeg_pipe" : FORMATS, 0);
    av_opt_set(format, "protocol_whitelist", "none", 0);
    av_opt_set(format, "codec_whitelist", VIDEO_DECODERS, 0);
    AVDictionary settings = new AVDictionary(null);
    av_dict_set(settings, "ignore_editlist", editLists ? "0" : "1", 0);
    int result = avformat_open_input(format, "", null, settings);
    av_dict_free(settings);
    if (result < 0) {
      format.setNull();
      close();
      io.rethrow();
      throw new DeclinedException(
          Reason.UNREADABLE,
          "it is no video, or its header or index is missing ("
              + Natives.errorText(result)
              + "); check that it plays, or fetch it again");
    }
  }

  private static String decodersOf(int kind) {
    StringJoiner names = new StringJoiner(",");
    Pointer state = new Pointer();
    for (AVCodec codec = av_codec_iterate(state); codec != null; codec = av_codec_iterate(state)) {
      if (codec.type() == kind && av_codec_is_decoder(codec) != 0) {
        names.add(codec.name().getString());
      }
    }
    return names.toString();
  }

  AVFormatContext format() {
    return format;
  }

  Stream<AVStream> tracks() {
    return IntStream.range(0, format.nb_streams()).mapToObj(format::streams);
  }

  /** Lets FFmpeg learn from the first packets what the header does not say. */
  void lookAtPackets() throws VideoException, IOException {
    avformat_find_stream_info(format, (AVDictionary) null);
    io.rethrow();
  }

  /** The same, for the sound tracks. Some state their rate only in their packets. */
  void lookAtSound() throws VideoException, IOException {
    av_opt_set(format, "codec_whitelist", decodersOf(AVMEDIA_TYPE_AUDIO), 0);
    lookAtPackets();
  }

  /** Returns FFmpeg's short name for the container. */
  String name() {
    return format.iformat().name().getString().split(",", 2)[0];
  }

  /** Has FFmpeg pass over the packets of all other tracks, without fetching them where it can. */
  void readOnly(Predicate<AVStream> wanted) {
    tracks()
        .forEach(track -> track.discard(wanted.test(track) ? AVDISCARD_DEFAULT : AVDISCARD_ALL));
  }

  void goBlind() {
    io.goBlind();
  }

  /** Returns the current packet. */
  AVPacket packet() {
    return packet;
  }

  /** Moves to the next packet of the wanted tracks; false at the end, or at an error. */
  boolean next(IntPredicate wanted) throws VideoException, IOException {
    while (true) {
      av_packet_unref(packet);
      int result = av_read_frame(format, packet);
      io.rethrow();
      if (result >= 0 && wanted.test(packet.stream_index()) && packet.size() > 0) {
        return true;
      }
      if (result < 0 && result != AVERROR_EAGAIN()) {
        readError = result == AVERROR_EOF ? 0 : result;
        return false;
      }
    }
  }

  Optional<String> readError() {
    return readError == 0 ? Optional.empty() : Optional.of(Natives.errorText(readError));
  }

  @Override
  public void close() {
    av_packet_free(packet);
    if (!format.isNull()) {
      avformat_close_input(format);
    }
    io.close();
  }
}
