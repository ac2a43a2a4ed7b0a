package io.framemill.plugins.ffmpeg;

import io.framemill.plugins.container.Packets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Which packet carries which frame.
 *
 * @param packetOfFrame for each frame, the number of its packet
 * @param entries the frames, rising, at whose packets decoding can start; frame 0 is always one,
 *     and starts at packet 0
 * @param reordered whether the order is known to allow for B-frames, so that they may be skipped
 */
public record FrameOrder(int[] packetOfFrame, int[] entries, boolean reordered) {
  /** Codecs do not move a picture further than this from its place in decoding order. */
  private static final int MAX_REORDERING = 64;

  /** Orders the packets by their times, unless those give cause for doubt. */
  static Optional<FrameOrder> byTimes(Packets packets) {
    int[] shown =
        IntStream.range(0, packets.count())
            .filter(packet -> !packets.has(packet, Packets.Trait.DISCARDED))
            .toArray();
    if (shown.length == 0
        || !packets.has(0, Packets.Trait.KEY)
        || packets.any(Packets.Trait.IRREGULAR)) {
      return Optional.empty();
    }
    boolean reordered = false;
    // An insertion sort: the packets are almost in order, and one that moves far is a restart.
    for (int frame = 0; frame < shown.length; frame++) {
      int packet = shown[frame];
      long time = packets.shownAt(packet);
      int place = frame;
      for (; place > 0 && packets.shownAt(shown[place - 1]) >= time; place--) {
        boolean doubled = packets.shownAt(shown[place - 1]) == time;
        if (doubled || frame - place >= MAX_REORDERING || packets.has(packet, Packets.Trait.KEY)) {
          return Optional.empty();
        }
        shown[place] = shown[place - 1];
        reordered = true;
      }
      shown[place] = packet;
      // A picture shown before the first keyframe may lack its references.
      if (time == Timeline.ABSENT || time < packets.shownAt(0)) {
        return Optional.empty();
      }
    }
    IntPredicate isEntry = frame -> packets.has(shown[frame], Packets.Trait.KEY);
    return Optional.of(of(shown, isEntry, reordered));
  }

  static FrameOrder of(int[] packetOfFrame, IntPredicate isEntry, boolean reordered) {
    int[] entries =
        IntStream.range(0, packetOfFrame.length)
            .filter(frame -> frame == 0 || isEntry.test(frame))
            .toArray();
    return new FrameOrder(packetOfFrame, entries, reordered);
  }

  public int frameCount() {
    return packetOfFrame.length;
  }

  /** Returns the frame that each of a file's packets carries, or -1. */
  public int[] frameOfPacket(int packets) {
    int[] frames = new int[packets];
    Arrays.fill(frames, -1);
    for (int frame = 0; frame < packetOfFrame.length; frame++) {
      frames[packetOfFrame[frame]] = frame;
    }
    return frames;
  }

  /** Returns the last entry at or before a frame. */
  int entryOf(int frame) {
    int found = Arrays.binarySearch(entries, frame);
    int entry = found >= 0 ? found : -found - 2;
    while (entry > 0 && packetOfFrame[entries[entry]] > packetOfFrame[frame]) {
      entry--;
    }
    return entries[entry];
  }
}
