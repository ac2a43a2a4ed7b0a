package io.framemill.plugins.av1;

import java.nio.ByteBuffer;
import java.util.Optional;

/** What one packet of AV1 tells by itself. */
public final class Av1Packets {
  /** The first four bits of a frame: not an existing one, a keyframe, and shown. */
  private static final int SHOWN_KEYFRAME = 0b0_00_1;

  private Av1Packets() {}

  /** Returns a view of its sequence header, if it has one. */
  public static Optional<ByteBuffer> sequenceHeader(ByteBuffer packet) {
    return Obu.in(packet).stream().filter(Obu::isSequenceHeader).map(Obu::payload).findFirst();
  }

  /** Returns whether its first frame is a keyframe that is shown, and so owes nothing to others. */
  public static boolean startsAfresh(ByteBuffer packet) {
    return Obu.in(packet).stream()
        .filter(Obu::startsFrame)
        .limit(1)
        .map(Obu::payload)
        .anyMatch(header -> header.hasRemaining() && header.get(0) >> 4 == SHOWN_KEYFRAME);
  }
}
