package io.framemill.plugins.sound;

import static org.bytedeco.ffmpeg.global.avutil.AV_SAMPLE_FMT_FLTP;

import com.google.auto.service.AutoService;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Sound;
import io.framemill.spi.Waveform;
import io.framemill.spi.internal.SoundConverter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Resamples and mixes sound in memory, as {@link FileSound} does that of a file. */
@AutoService(SoundConverter.class)
public final class WaveformConverter implements SoundConverter {
  @Override
  public Sound of(Waveform sound, int rate) {
    Natives.loadFfmpeg();
    List<byte[]> planes = Arrays.stream(sound.samples()).map(WaveformConverter::bytesOf).toList();
    Samples.Shape shape = new Samples.Shape(rate, AV_SAMPLE_FMT_FLTP, sound.channels(), 0);
    ChunkDecoder.Placed all =
        new ChunkDecoder.Placed(new Samples(shape, sound.length(), planes), 0, 0, sound.length());
    return (first, count, format) -> {
      Waveform range = Waveform.silence(format.channels(), count);
      try (Resampler resampler = new Resampler(shape, format)) {
        resampler.addTo(range, first, List.of(all));
      }
      return range;
    };
  }

  private static byte[] bytesOf(float[] channel) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * channel.length).order(ByteOrder.nativeOrder());
    bytes.asFloatBuffer().put(channel);
    return bytes.array();
  }
}
