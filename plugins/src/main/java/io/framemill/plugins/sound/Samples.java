package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avutil.AV_CHANNEL_ORDER_NATIVE;
import static org.bytedeco.ffmpeg.global.avutil.av_get_bytes_per_sample;
import static org.bytedeco.ffmpeg.global.avutil.av_sample_fmt_is_planar;

import java.util.List;
import org.bytedeco.ffmpeg.avutil.AVChannelLayout;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * Samples as a decoder puts them out.
 *
 * @param count how many each channel has
 * @param planes one for each channel, or one in which the channels take turns
 */
record Samples(Shape shape, int count, List<byte[]> planes) {
  // A header that states more is damaged, and would take much memory.
  private static final int MAX_RATE = 1_536_000;
  static final int MAX_CHANNELS = 64;

  /**
   * How samples are laid out. A track may change it at any packet.
   *
   * @param format FFmpeg's number for their type
   * @param speakers FFmpeg's mask of the channels' places; 0 if those are not known
   */
  record Shape(int rate, int format, int channels, long speakers) {
    int planes() {
      return av_sample_fmt_is_planar(format) == 0 ? 1 : channels;
    }

    /** Returns the bytes from one sample of a plane to the next. */
    int stride() {
      return av_get_bytes_per_sample(format) * channels / planes();
    }
  }

  static boolean arePlausible(AVFrame frame) {
    return frame.sample_rate() > 0
        && frame.sample_rate() <= MAX_RATE
        && frame.ch_layout().nb_channels() <= MAX_CHANNELS;
  }

  static Samples of(AVFrame frame) {
    AVChannelLayout layout = frame.ch_layout();
    Shape shape =
        new Shape(
            frame.sample_rate(),
            frame.format(),
            layout.nb_channels(),
            layout.order() == AV_CHANNEL_ORDER_NATIVE ? layout.u_mask() : 0);
    int count = frame.nb_samples();
    byte[][] planes = new byte[shape.planes()][count * shape.stride()];
    for (int plane = 0; plane < planes.length; plane++) {
      frame.extended_data(plane).get(planes[plane]);
    }
    return new Samples(shape, count, List.of(planes));
  }

  double seconds() {
    return (double) count / shape.rate;
  }

  long bytes() {
    return (long) planes.size() * planes.get(0).length;
  }
}
