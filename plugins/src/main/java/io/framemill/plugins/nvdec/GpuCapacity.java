package io.framemill.plugins.nvdec;

/**
 * Learns how many reads fill a GPU: so many that each is no faster there than on a core. Reads
 * share the engines, so one that ran beside n - 1 others at k times a core's speed shows n times k.
 */
final class GpuCapacity {
  /** Enough for the engines of any GPU. It counts for a second, as the first reads are slow. */
  private static final double FIRST_GUESS = 8;

  /** With fewer, the engines would wait while a read opens its file or ends. */
  private static final double LEAST = 2;

  /** What an older read still counts after each new one. */
  private static final double DECAY = 0.9;

  private double coreSeconds = FIRST_GUESS;
  private double engineSeconds = 1;

  /**
   * Notes a read that came to its end.
   *
   * @param saving the core-seconds that it saved
   * @param reads how many the GPU had at the time, itself included
   */
  synchronized void note(double saving, int reads, double secondsAtEngines) {
    if (saving > 0) {
      coreSeconds = DECAY * coreSeconds + saving * reads;
      engineSeconds = DECAY * engineSeconds + secondsAtEngines;
    }
  }

  synchronized boolean isFullWith(int reads) {
    return reads >= Math.max(LEAST, coreSeconds / engineSeconds);
  }
}
