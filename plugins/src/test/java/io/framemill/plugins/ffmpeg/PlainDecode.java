package io.framemill.plugins.ffmpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avformat.av_find_best_stream;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_find_stream_info;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;

import io.framemill.plugins.picture.Natives;
import io.framemill.plugins.picture.Orientation;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avutil.AVDictionary;

/** The definition of the right frame: a decode from the start, with none of Framemill's code. */
public final class PlainDecode {
  private static final Map<Path, List<ByteBuffer>> DECODED = new ConcurrentHashMap<>();

  private PlainDecode() {}

  /** Returns each picture's planes. */
  public static List<ByteBuffer> of(Path file) {
    return DECODED.computeIfAbsent(file, PlainDecode::decode);
  }

  private static List<ByteBuffer> decode(Path file) {
    Natives.loadFfmpeg();
    AVFormatContext format = new AVFormatContext(null);
    assertThat(avformat_open_input(format, file.toString(), null, null)).isZero();
    avformat_find_stream_info(format, (AVDictionary) null);
    int stream = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0);
    AVCodec codec = CpuDevice.INSTANCE.decoderFor(format.streams(stream).codecpar().codec_id());
    AVCodecContext decoder = avcodec_alloc_context3(codec);
    avcodec_parameters_to_context(decoder, format.streams(stream).codecpar());
    assertThat(avcodec_open2(decoder, codec, (AVDictionary) null)).isZero();
    List<ByteBuffer> pictures = new ArrayList<>();
    AVPacket packet = av_packet_alloc();
    try (Picture picture = new Picture()) {
      for (boolean more = true; more; av_packet_unref(packet)) {
        more = av_read_frame(format, packet) >= 0;
        if (!more || packet.stream_index() == stream) {
          avcodec_send_packet(decoder, more ? packet : null);
        }
        while (avcodec_receive_frame(decoder, picture.frame()) >= 0) {
          pictures.add(
              ByteBuffer.wrap(Picture.toRaw(picture.frame(), Orientation.UPRIGHT).planes()));
        }
      }
    }
    av_packet_free(packet);
    avcodec_free_context(decoder);
    avformat_close_input(format);
    return pictures;
  }

  /** Returns the planes of some frames, as a decoder gives them. */
  public static List<ByteBuffer> planes(Video video, int... frames)
      throws VideoException, IOException {
    List<ByteBuffer> planes = new ArrayList<>();
    video.read(
        frames, (index, frame) -> planes.add(ByteBuffer.wrap(frame.raw().orElseThrow().planes())));
    return planes;
  }
}
