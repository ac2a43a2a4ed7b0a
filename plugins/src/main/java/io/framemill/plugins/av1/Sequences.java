package io.framemill.plugins.av1;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Follows a stream's sequence headers. Every keyframe has one, and mostly it is the same. */
public final class Sequences {
  private @Nullable ByteBuffer latest;
  private int count;

  /** Takes the next packet, and returns whether it has another header than the last. */
  public boolean startsNew(ByteBuffer packet) {
    int before = count;
    for (Obu unit : Obu.in(packet)) {
      if (unit.isSequenceHeader() && !unit.payload().equals(latest)) {
        latest = ByteBuffer.allocate(unit.payload().limit()).put(unit.payload()).flip();
        count++;
      }
    }
    return count > before;
  }

  /** Returns whether the header has changed since the first. */
  public boolean hasChanged() {
    return count > 1;
  }

  /** Returns whether a packet's first frame is a shown keyframe, and so owes nothing to others. */
  public static boolean isEntry(ByteBuffer packet) {
    return Obu.in(packet).stream()
        .filter(Obu::startsFrame)
        .limit(1)
        .map(Obu::payload)
        .anyMatch(FrameHeader::isShownKeyframe);
  }
}
