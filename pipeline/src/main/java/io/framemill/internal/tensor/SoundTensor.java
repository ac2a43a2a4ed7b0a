package io.framemill.internal.tensor;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.framemill.spi.Sound;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Sound as a row holds it: floats, by channel and then by time. */
public final class SoundTensor {
  public static final String NAME = "audio";

  private SoundTensor() {}

  /** Returns whether a name is this tensor's, or one that the Python package gives beside it. */
  public static boolean isReserved(String name) {
    return List.of(NAME, "audio_rate", "audio_lengths").contains(name);
  }

  public static Tensor of(Sound sound, SampleRange range) throws VideoException, IOException {
    byte[] data = new byte[Math.toIntExact(range.bytes())];
    int length = (int) range.length();
    List<FloatBuffer> channels = channelsOf(data, range.format().channels());
    range.read(
        sound,
        stretch -> {
          for (int channel = 0; channel < stretch.channels(); channel++) {
            channels.get(channel).put(stretch.samples()[channel]);
          }
        });
    return new Tensor(NAME, "float32", "CT", List.of(channels.size(), length), data);
  }

  public static int length(Tensor sound) {
    return sound.shape().get(1);
  }

  /** Hands over the samples of such a tensor. */
  public static void read(Tensor sound, SoundFormat format, SampleRange.Receiver receiver)
      throws VideoException, IOException {
    List<FloatBuffer> channels = channelsOf(sound.data(), format.channels());
    Sound stored =
        (first, count, asStored) -> {
          Waveform stretch = Waveform.silence(channels.size(), count);
          for (int channel = 0; channel < channels.size(); channel++) {
            channels.get(channel).get((int) first, stretch.samples()[channel]);
          }
          return stretch;
        };
    new SampleRange(format, 0, length(sound)).read(stored, receiver);
  }

  private static List<FloatBuffer> channelsOf(byte[] data, int channels) {
    FloatBuffer all = ByteBuffer.wrap(data).order(LITTLE_ENDIAN).asFloatBuffer();
    int length = all.limit() / channels;
    return IntStream.range(0, channels)
        .mapToObj(channel -> all.slice(channel * length, length))
        .toList();
  }
}
