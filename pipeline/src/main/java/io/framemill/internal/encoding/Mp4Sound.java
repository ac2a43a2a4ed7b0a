package io.framemill.internal.encoding;

import io.framemill.internal.row.RowHeader;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The sound track of an MP4 in the making. */
public final class Mp4Sound implements AutoCloseable {
  private final SoundFormat format;
  private final Mp4Encoder.Dubbing track;
  private long samples;

  public Mp4Sound(SoundFormat format) throws VideoException {
    this.format = format;
    track = Mp4Encoding.encoder().dub(format);
  }

  public void add(Waveform stretch) throws VideoException {
    track.add(stretch);
    samples += stretch.length();
  }

  /** Returns the MP4 of some frames with this track in it; as it is, if the track has no sample. */
  public byte[] addTo(byte[] mute, RowHeader frames) throws VideoException, IOException {
    return samples == 0 ? mute : track.finish(new Mp4Bytes(mute), trueTimes(frames));
  }

  /**
   * An MP4 shows its frames at one rate. Returns their own times, if at that rate they would leave
   * their sound, as those of a screen recording do.
   */
  private Optional<double[]> trueTimes(RowHeader frames) {
    double fps = Mp4Encoding.fps(frames);
    double[] times =
        Arrays.stream(frames.timestamps()).map(time -> time - frames.timestamps()[0]).toArray();
    // Only the sound of a clip that was taken at a steady rate lasts just one tick for each frame.
    boolean isSteady = Math.abs(samples - times.length / fps * format.rate()) <= 1;
    boolean rise =
        IntStream.range(1, times.length).allMatch(slot -> times[slot] >= times[slot - 1]);
    boolean stray =
        IntStream.range(0, times.length).anyMatch(slot -> Math.abs(times[slot] * fps - slot) > 0.5);
    return !isSteady && rise && stray ? Optional.of(times) : Optional.empty();
  }

  @Override
  public void close() {
    track.close();
  }
}
