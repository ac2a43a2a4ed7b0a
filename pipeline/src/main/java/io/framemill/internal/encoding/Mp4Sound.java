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
  private static final double ROUNDING_SECONDS = 0.002;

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
    double slack = 1 / frames.video().fps() + ROUNDING_SECONDS;
    boolean rise =
        IntStream.range(1, times.length).allMatch(slot -> times[slot] >= times[slot - 1]);
    boolean stray =
        IntStream.range(0, times.length)
            .anyMatch(slot -> Math.abs(times[slot] - slot / fps) > slack);
    // A row does not say how it was sampled, but only ticks give sound of just this length.
    boolean hasTicks =
        Math.abs(samples - times.length / fps * format.rate()) <= 1
            && canBeTicks(times, fps, slack);
    return rise && stray && !hasTicks ? Optional.of(times) : Optional.empty();
  }

  /** Returns whether steady ticks can each fall between their frame's time and the next one's. */
  private static boolean canBeTicks(double[] times, double fps, double slack) {
    double earliest = Double.NEGATIVE_INFINITY;
    double latest = Double.POSITIVE_INFINITY;
    double next = Double.POSITIVE_INFINITY;
    for (int slot = times.length - 1; slot >= 0; slot--) {
      next = slot + 1 < times.length && times[slot + 1] > times[slot] ? times[slot + 1] : next;
      earliest = Math.max(earliest, times[slot] - slot / fps);
      latest = Math.min(latest, next - slot / fps);
    }
    return earliest <= latest + slack;
  }

  @Override
  public void close() {
    track.close();
  }
}
