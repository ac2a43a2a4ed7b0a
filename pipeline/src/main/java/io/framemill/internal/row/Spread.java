package io.framemill.internal.row;

import java.util.stream.IntStream;

/** Some of a clip's frames, spread evenly from its first to its last. */
public final class Spread {
  private Spread() {}

  /** Returns their slots, rising, as the sampler {@code uniform} would; one alone is the middle. */
  public static int[] slots(int wanted, int frames) {
    int count = Math.min(wanted, frames);
    return count == 1
        ? new int[] {frames / 2}
        : IntStream.range(0, count)
            .map(at -> (int) ((long) at * (frames - 1) / (count - 1)))
            .toArray();
  }
}
