package io.framemill.plugins.ffmpeg;

import java.util.ArrayList;
import java.util.List;

/**
 * A run of packets that is decoded in one go.
 *
 * <pre>
 * packets  I P B B P B B | I P B B P B B | I P B B P B B
 * wanted       x     x                       x
 * decoded  ===========                     ===
 * </pre>
 *
 * @param firstFrame the entry at which it starts; earlier pictures that come out of it are not used
 * @param firstPacket the entry's packet
 * @param lastPacket the last packet that carries a wanted frame
 */
record Stretch(int firstFrame, int firstPacket, int lastPacket) {
  /** Returns the shortest stretches that give these rising frames. */
  static List<Stretch> covering(FrameOrder order, int[] frames) {
    List<Stretch> stretches = new ArrayList<>();
    for (int frame : frames) {
      int entry = order.entryOf(frame);
      int first = entry == 0 ? 0 : order.packetOfFrame()[entry];
      Stretch next = new Stretch(entry, first, order.packetOfFrame()[frame]);
      while (!stretches.isEmpty()
          && next.firstPacket <= stretches.get(stretches.size() - 1).lastPacket + 1) {
        next = stretches.remove(stretches.size() - 1).union(next);
      }
      stretches.add(next);
    }
    return stretches;
  }

  private Stretch union(Stretch other) {
    return new Stretch(
        Math.min(firstFrame, other.firstFrame),
        Math.min(firstPacket, other.firstPacket),
        Math.max(lastPacket, other.lastPacket));
  }

  int length() {
    return lastPacket - firstPacket + 1;
  }
}
