package io.framemill.plugins.sound;

import java.nio.ByteBuffer;

/**
 * About a second of packets whose samples follow each other without a break.
 *
 * @param first its first packet
 * @param packets how many it has
 * @param anchor the time of the last break at or before it, in seconds
 * @param counted the seconds of samples from that break to its start
 * @param seconds its length
 * @param heardFrom the seconds from its start to the first sample that is heard, as after priming
 * @param heardTo those to the end of the last; infinite if it is heard until the next chunk is
 * @param setup the settings that the container holds for its codec
 */
record Chunk(
    Bookmark first,
    int packets,
    double anchor,
    double counted,
    double seconds,
    double heardFrom,
    double heardTo,
    ByteBuffer setup) {
  double start() {
    return anchor + counted;
  }

  double end() {
    return start() + seconds;
  }

  boolean isHeard() {
    return heardFrom < Math.min(seconds, heardTo);
  }

  /**
   * Returns the number of the sample that comes some seconds after its start. Only the anchor is
   * really rounded, and in the same way for all its chunks, so that they join exactly.
   */
  long sampleAt(double offset, int rate) {
    return Double.isInfinite(offset)
        ? Long.MAX_VALUE
        : Math.round(anchor * rate) + Math.round((counted + offset) * rate);
  }

  Chunk shiftedBy(double shift) {
    return new Chunk(first, packets, anchor + shift, counted, seconds, heardFrom, heardTo, setup);
  }

  /** Returns it with nothing heard outside of two times. */
  Chunk heardBetween(double from, double to) {
    return new Chunk(
        first,
        packets,
        anchor,
        counted,
        seconds,
        Math.max(heardFrom, from - start()),
        Math.min(heardTo, to - start()),
        setup);
  }
}
