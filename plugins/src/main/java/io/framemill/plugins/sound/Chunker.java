package io.framemill.plugins.sound;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a track into chunks, and decides where each lies in time.
 *
 * <p>Packets' times are rounded, and in recordings they waver, so placing each packet by its own
 * would crackle. Samples are counted instead, from the last <em>break</em>: a packet from which on
 * the times stay ahead of the count, or behind it.
 */
final class Chunker {
  private static final double CHUNK_SECONDS = 1;

  /** Matroska rounds to milliseconds, and a copy of such a file keeps its times. */
  private static final double ROUNDING_SECONDS = 0.0015;

  /** Times that come back to the count within so many seconds only wavered. */
  private static final double WAVERING_SECONDS = 0.5;

  /**
   * A packet at which a chunk can start.
   *
   * @param time what the file says, in seconds
   * @param counted the seconds of samples before it in the track
   * @param mutedUntil the count before which it and the next packets are not heard
   * @param mustStart whether it is unlike the packet before, and so cannot share its chunk
   */
  record Stamp(
      Bookmark packet,
      double time,
      double counted,
      double mutedUntil,
      ByteBuffer setup,
      boolean mustStart) {}

  private final List<Chunk> chunks = new ArrayList<>();

  /** The latest stamps, if they all stray from the count in one direction. */
  private final Deque<Stamp> straying = new ArrayDeque<>();

  private @Nullable Stamp lastBreak;
  private @Nullable Stamp chunkStart;

  void add(Stamp stamp) {
    if (stamp.mustStart) {
      breakWhileStraying(any -> true);
    }
    if (lastBreak == null || (stamp.mustStart && side(stamp) != 0)) {
      breakAt(stamp);
      return;
    }
    queue(stamp);
    breakWhileStraying(first -> stamp.counted - first.counted >= WAVERING_SECONDS);
  }

  /** Returns all chunks, given the number of packets and the seconds of samples in the track. */
  List<Chunk> finish(long packets, double counted) {
    breakWhileStraying(any -> true);
    endChunk(packets, counted);
    return chunks;
  }

  private void queue(Stamp stamp) {
    while (!straying.isEmpty() && side(straying.getFirst()) != side(stamp)) {
      countOn(straying.removeFirst());
    }
    if (side(stamp) == 0) {
      countOn(stamp);
    } else {
      straying.add(stamp);
    }
  }

  private void breakWhileStraying(Predicate<Stamp> isBreak) {
    while (!straying.isEmpty() && isBreak.test(straying.getFirst())) {
      breakAt(straying.removeFirst());
      List<Stamp> later = List.copyOf(straying);
      straying.clear();
      later.forEach(this::queue);
    }
  }

  /** Returns 1 if a stamp's time is ahead of the count, -1 if it is behind, and else 0. */
  private int side(Stamp stamp) {
    Stamp from = requireNonNull(lastBreak);
    double lead = (stamp.time - from.time) - (stamp.counted - from.counted);
    return Math.abs(lead) <= ROUNDING_SECONDS ? 0 : (int) Math.signum(lead);
  }

  private void countOn(Stamp stamp) {
    if (stamp.mustStart || stamp.counted - requireNonNull(chunkStart).counted >= CHUNK_SECONDS) {
      endChunk(stamp.packet.number(), stamp.counted);
      chunkStart = stamp;
    }
  }

  private void breakAt(Stamp stamp) {
    endChunk(stamp.packet.number(), stamp.counted);
    chunkStart = stamp;
    lastBreak = stamp;
  }

  private void endChunk(long nextPacket, double counted) {
    if (chunkStart != null && lastBreak != null) {
      chunks.add(
          new Chunk(
              chunkStart.packet,
              (int) (nextPacket - chunkStart.packet.number()),
              lastBreak.time,
              chunkStart.counted - lastBreak.counted,
              counted - chunkStart.counted,
              Math.max(0, chunkStart.mutedUntil - chunkStart.counted),
              Double.POSITIVE_INFINITY,
              chunkStart.setup));
    }
  }
}
