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
 * @param muted how much of its start is decoded and not heard, as priming is
 * @param setup the settings that the container holds for its codec
 */
record Chunk(
    Bookmark first,
    int packets,
    double anchor,
    double counted,
    double seconds,
    double muted,
    ByteBuffer setup) {
  double start() {
    return anchor + counted;
  }

  boolean isHeard() {
    return muted < seconds;
  }

  /**
   * Returns the number of the sample that comes some seconds after its start. Only the anchor is
   * really rounded, and in the same way for all its chunks, so that they join exactly.
   */
  long sampleAt(double offset, int rate) {
    return Math.round(anchor * rate) + Math.round((counted + offset) * rate);
  }

  Chunk shiftedBy(double shift) {
    return new Chunk(first, packets, anchor + shift, counted, seconds, muted, setup);
  }
}
