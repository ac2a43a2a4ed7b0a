package io.framemill.spi;

import java.io.IOException;
import java.util.List;

/**
 * The sound of a {@link Video}, on its clock: sample {@code i} is what is heard {@code i / rate}
 * seconds after the first frame starts. It lasts until the video is closed.
 */
@FunctionalInterface
public interface Sound {
  /**
   * Returns some samples, which must not depend on what was read before. They are zero where the
   * track has nothing, and mono is the mean of the channels. The video's thread calls this, even
   * from within {@link Video.Receiver#accept}.
   *
   * @param first the number of the first sample, from 0
   * @param count how many: at least one, and a few seconds' worth at most
   * @throws VideoException if the sound is damaged there
   */
  Waveform read(long first, int count, SoundFormat format) throws VideoException, IOException;

  /**
   * Returns whether it takes the same room in the file whatever is heard, as PCM and AC-3 do. An
   * edit then keeps the file's size, so a job looks harder at whether the file changed.
   */
  default boolean hasFixedSize() {
    return false;
  }

  /** Returns what a user should know of the reads so far. The dataset's ledger gets it. */
  default List<String> warnings() {
    return List.of();
  }
}
