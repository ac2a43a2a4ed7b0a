package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avutil.AV_CHANNEL_ORDER_NATIVE;
import static org.bytedeco.ffmpeg.global.avutil.AV_MATRIX_ENCODING_NONE;
import static org.bytedeco.ffmpeg.global.avutil.av_channel_layout_default;
import static org.bytedeco.ffmpeg.global.avutil.av_channel_layout_from_mask;
import static org.bytedeco.ffmpeg.global.avutil.av_channel_layout_from_string;
import static org.bytedeco.ffmpeg.global.swresample.swr_build_matrix2;

import org.bytedeco.ffmpeg.avutil.AVChannelLayout;

/** Says how much of each channel of a track goes into each that is wanted. No sum can clip. */
public final class Downmix {
  /** Centre and surround speakers go into those beside them at -3 dB, as in ITU-R BS.775. */
  private static final double SIDE_LEVEL = Math.sqrt(0.5);

  private Downmix() {}

  /** Returns the weights, row by row, with a row for each wanted channel. */
  static double[] weights(Samples.Shape source, int wanted) {
    int given = source.channels();
    double[] weights = new double[wanted * given];
    if (wanted == 1 || given == 1 || wanted == given || !bySpeakers(source, wanted, weights)) {
      inTurn(given, wanted, weights);
    }
    return weights;
  }

  /** Deals the channels out in turn, which makes mono their mean, and copies mono to all. */
  private static void inTurn(int given, int wanted, double[] weights) {
    for (int row = 0; row < wanted; row++) {
      int first = row % given;
      int shares = (given - first + wanted - 1) / wanted;
      for (int channel = first; channel < given; channel += wanted) {
        weights[row * given + channel] = 1.0 / shares;
      }
    }
  }

  private static boolean bySpeakers(Samples.Shape source, int wanted, double[] weights) {
    try (AVChannelLayout from = usualLayout(source.channels());
        AVChannelLayout to = usualLayout(wanted)) {
      if (source.speakers() != 0) {
        av_channel_layout_from_mask(from, source.speakers());
      }
      // FFmpeg walks over a matrix of its largest size, whatever the layouts are.
      double[] full = new double[Samples.MAX_CHANNELS * Samples.MAX_CHANNELS];
      if (from.order() != AV_CHANNEL_ORDER_NATIVE
          || swr_build_matrix2(
                  from,
                  to,
                  SIDE_LEVEL,
                  SIDE_LEVEL,
                  0,
                  1,
                  1,
                  full,
                  Samples.MAX_CHANNELS,
                  AV_MATRIX_ENCODING_NONE,
                  null)
              < 0) {
        return false;
      }
      for (int row = 0; row < wanted; row++) {
        System.arraycopy(
            full, row * Samples.MAX_CHANNELS, weights, row * source.channels(), source.channels());
      }
      return true;
    }
  }

  /** Returns the speakers that so many channels are taken to be for. */
  public static AVChannelLayout usualLayout(int channels) {
    AVChannelLayout layout = new AVChannelLayout().zero();
    // FFmpeg's own choice has a subwoofer, of whose channel an encoder keeps only the bass.
    if (channels == 3) {
      av_channel_layout_from_string(layout, "3.0");
    } else {
      av_channel_layout_default(layout, channels);
    }
    return layout;
  }
}
