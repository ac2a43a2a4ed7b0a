package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avutil.AV_SAMPLE_FMT_FLTP;
import static org.bytedeco.ffmpeg.global.avutil.av_channel_layout_default;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_samples_set_silence;
import static org.bytedeco.ffmpeg.global.swresample.swr_alloc_set_opts2;
import static org.bytedeco.ffmpeg.global.swresample.swr_convert;
import static org.bytedeco.ffmpeg.global.swresample.swr_free;
import static org.bytedeco.ffmpeg.global.swresample.swr_init;
import static org.bytedeco.ffmpeg.global.swresample.swr_set_matrix;

import io.framemill.plugins.picture.Natives;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Waveform;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.bytedeco.ffmpeg.avutil.AVChannelLayout;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swresample.SwrContext;
import org.bytedeco.javacpp.FloatPointer;

/**
 * Brings samples of one shape into the wanted format, with swresample. A sample comes out the same
 * whichever range it is in: the input starts where both rates have a sample, and reaches further on
 * both sides than the filter does.
 */
final class Resampler implements AutoCloseable {
  /** Twice the length of swresample's filter, in samples of the lower rate. */
  private static final int MARGIN = 64;

  /** No margin is longer than this, in seconds. */
  static final double REACH_SECONDS = MARGIN / 1000.0;

  private final Samples.Shape source;
  private final SoundFormat wanted;
  private final SwrContext context = new SwrContext(null);

  // The shortest time that is a whole number of samples at both rates.
  private final int sourceStep;
  private final int wantedStep;

  Resampler(Samples.Shape source, SoundFormat wanted) {
    this.source = source;
    this.wanted = wanted;
    int steps = BigInteger.valueOf(source.rate()).gcd(BigInteger.valueOf(wanted.rate())).intValue();
    sourceStep = source.rate() / steps;
    wantedStep = wanted.rate() / steps;
    try (AVChannelLayout from = Downmix.usualLayout(source.channels());
        AVChannelLayout to = Downmix.usualLayout(wanted.channels())) {
      check(
          swr_alloc_set_opts2(
              context,
              to,
              AV_SAMPLE_FMT_FLTP,
              wanted.rate(),
              from,
              source.format(),
              source.rate(),
              0,
              null));
    }
    check(swr_set_matrix(context, Downmix.weights(source, wanted.channels()), source.channels()));
  }

  /**
   * Adds what some samples come to, with silence around them, to a range that starts at {@code
   * first}.
   */
  void addTo(Waveform range, long first, List<ChunkDecoder.Placed> samples) {
    int margin = MARGIN * Math.max(1, wanted.rate() / source.rate());
    long firstStep = Math.floorDiv(first - margin, wantedStep);
    int steps = (int) ((first + range.length() + margin) / wantedStep + 1 - firstStep);
    AVFrame input = silence(source.format(), source.channels(), steps * sourceStep);
    AVFrame output = silence(AV_SAMPLE_FMT_FLTP, wanted.channels(), steps * wantedStep);
    try {
      fill(input, firstStep * sourceStep, samples);
      // This forgets the last range, and keeps the filter.
      check(swr_init(context));
      check(
          swr_convert(
              context,
              output.extended_data(),
              output.nb_samples(),
              input.extended_data(),
              input.nb_samples()));
      float[] resampled = new float[range.length()];
      for (int channel = 0; channel < range.channels(); channel++) {
        new FloatPointer(output.extended_data(channel))
            .position(first - firstStep * wantedStep)
            .get(resampled);
        float[] sum = range.samples()[channel];
        for (int at = 0; at < sum.length; at++) {
          sum[at] += resampled[at];
        }
      }
    } finally {
      av_frame_free(input);
      av_frame_free(output);
    }
  }

  private void fill(AVFrame input, long start, List<ChunkDecoder.Placed> samples) {
    int stride = source.stride();
    int length = input.nb_samples();
    for (int plane = 0; plane < source.planes(); plane++) {
      ByteBuffer target =
          input.extended_data(plane).capacity((long) length * stride).asByteBuffer();
      for (ChunkDecoder.Placed placed : samples) {
        long from = Math.max(placed.from(), start);
        long to = Math.min(placed.to(), start + length);
        if (from < to) {
          target.put(
              (int) (from - start) * stride,
              placed.samples().planes().get(plane),
              (int) (from - placed.start()) * stride,
              (int) (to - from) * stride);
        }
      }
    }
  }

  private static AVFrame silence(int format, int channels, int length) {
    AVFrame frame = av_frame_alloc().format(format).nb_samples(length);
    av_channel_layout_default(frame.ch_layout(), channels);
    if (av_frame_get_buffer(frame, 0) < 0) {
      av_frame_free(frame);
      throw new OutOfMemoryError("no native memory for sound");
    }
    av_samples_set_silence(frame.extended_data(), 0, length, channels, format);
    return frame;
  }

  private void check(int result) {
    if (result < 0) {
      throw new IllegalStateException(
          "cannot resample " + source + ": " + Natives.errorText(result));
    }
  }

  @Override
  public void close() {
    swr_free(context);
  }
}
