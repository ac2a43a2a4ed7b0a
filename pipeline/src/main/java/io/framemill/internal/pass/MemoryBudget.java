package io.framemill.internal.pass;

/** The memory that one pass may fill with source frames and with rows. */
final class MemoryBudget {
  private static final long TOTAL = 320 << 20;

  /** That is 81 frames of 1080p, and leaves room for a row of the default size. */
  private static final long MOST_FOR_FRAMES = 256 << 20;

  /** Rows lie on the heap, which the shard's writer needs too. */
  private static final long MOST_FOR_ROWS = 128 << 20;

  private long frames;
  private long rows;

  /** Counts source frames that are held, or with a negative size, freed. */
  void addFrames(long bytes) {
    frames += bytes;
  }

  /** Counts rows that are being filled or wait for an answer, or with a negative size, are gone. */
  void addRows(long bytes) {
    rows += bytes;
  }

  boolean hasRoomForAFrame() {
    return frames < Math.min(MOST_FOR_FRAMES, TOTAL - rows);
  }

  /** Returns the room that is left for rows. It may be negative, since one row always fits. */
  long roomForRows() {
    return Math.min(MOST_FOR_ROWS, TOTAL - frames) - rows;
  }
}
