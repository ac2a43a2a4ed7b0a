package io.framemill.plugins.mp4;

import static org.bytedeco.ffmpeg.avformat.AVFormatContext.AVFMT_FLAG_BITEXACT;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_rescale_ts;
import static org.bytedeco.ffmpeg.global.avformat.av_write_frame;
import static org.bytedeco.ffmpeg.global.avformat.av_write_trailer;
import static org.bytedeco.ffmpeg.global.avformat.avformat_alloc_output_context2;
import static org.bytedeco.ffmpeg.global.avformat.avformat_free_context;
import static org.bytedeco.ffmpeg.global.avformat.avformat_new_stream;
import static org.bytedeco.ffmpeg.global.avformat.avformat_write_header;
import static org.bytedeco.ffmpeg.global.avformat.avio_close_dyn_buf;
import static org.bytedeco.ffmpeg.global.avformat.avio_get_dyn_buf;
import static org.bytedeco.ffmpeg.global.avformat.avio_open_dyn_buf;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_set_int;

import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVOutputFormat;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** Writes one MP4 file in memory. The same packets give the same bytes. */
final class Muxer implements AutoCloseable {
  // Room for the index before the packets, where a reader of a pipe or a URL needs it.
  private static final int INDEX_BYTES_A_TRACK = 1024;
  private static final int INDEX_BYTES_A_PACKET = 32;

  private final AVFormatContext format = new AVFormatContext(null);
  private final AVIOContext memory = new AVIOContext(null);

  /** Adds a track, whose codec is still to be filled in. */
  AVStream addTrack(AVRational tick) throws VideoException {
    if (format.isNull()) {
      check(avformat_alloc_output_context2(format, (AVOutputFormat) null, "mp4", (String) null));
    }
    return avformat_new_stream(format, null).time_base(tick);
  }

  /** Sets the ticks a second in which the tracks' lengths are stated; else milliseconds. */
  void setTimescale(int ticks) throws VideoException {
    check(av_opt_set_int(format.priv_data(), "movie_timescale", ticks, 0));
  }

  /** Writes the header, once all tracks are added, for at most so many packets. */
  void start(long packets) throws VideoException {
    check(avio_open_dyn_buf(memory));
    format.pb(memory).flags(format.flags() | AVFMT_FLAG_BITEXACT);
    long indexBytes =
        (long) INDEX_BYTES_A_TRACK * format.nb_streams() + INDEX_BYTES_A_PACKET * packets;
    check(av_opt_set_int(format.priv_data(), "moov_size", indexBytes, 0));
    check(avformat_write_header(format, (AVDictionary) null));
  }

  /** Writes a packet whose times are in some ticks. */
  void write(int track, AVPacket packet, AVRational tick) throws VideoException {
    av_packet_rescale_ts(packet.stream_index(track), tick, format.streams(track).time_base());
    check(av_write_frame(format, packet));
  }

  byte[] finish() throws VideoException {
    check(av_write_trailer(format));
    BytePointer written = new BytePointer((Pointer) null);
    byte[] bytes = new byte[avio_get_dyn_buf(memory, written)];
    written.get(bytes);
    return bytes;
  }

  static void check(int result) throws VideoException {
    if (result < 0) {
      throw failure(Natives.errorText(result));
    }
  }

  static VideoException failure(String cause) {
    return new VideoException(
        Reason.BAD_PARAMS,
        "a clip cannot be encoded as MP4 ("
            + cause
            + "); if it is all noise, raise --mp4Quantizer, or choose another --encoding");
  }

  @Override
  public void close() {
    if (!memory.isNull()) {
      BytePointer written = new BytePointer((Pointer) null);
      avio_close_dyn_buf(memory, written);
      av_free(written);
    }
    avformat_free_context(format);
  }
}
