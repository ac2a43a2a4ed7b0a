package io.framemill.plugins.av1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * An "open bitstream unit", the block of which AV1's packets are made.
 *
 * @param payload a view of what follows its header
 * @param end where in the packet the next one starts
 */
record Obu(int type, ByteBuffer payload, int end) {
  private static final int SEQUENCE_HEADER = 1;
  private static final int FRAME_HEADER = 3;
  private static final int TILE_GROUP = 4;
  private static final int FRAME = 6;
  private static final int MAX_SIZE_BYTES = 8;

  /** Returns a packet's units; none if they do not fill it exactly. */
  static List<Obu> in(ByteBuffer packet) {
    List<Obu> units = new ArrayList<>();
    for (int at = 0; at < packet.limit(); ) {
      int header = packet.get(at);
      at += (header & 4) == 0 ? 1 : 2;
      boolean sized = (header & 2) != 0;
      long size = sized ? 0 : packet.limit() - at;
      for (int digit = 0; sized; digit++) {
        if (at >= packet.limit() || digit == MAX_SIZE_BYTES) {
          return List.of();
        }
        size |= (packet.get(at) & 0x7fL) << (7 * digit);
        sized = packet.get(at++) < 0;
      }
      if (header < 0 || size < 0 || size > packet.limit() - at) {
        return List.of();
      }
      units.add(new Obu(header >> 3, packet.slice(at, (int) size), at + (int) size));
      at += (int) size;
    }
    return units;
  }

  boolean isSequenceHeader() {
    return type == SEQUENCE_HEADER;
  }

  boolean startsFrame() {
    return type == FRAME_HEADER || type == FRAME;
  }

  boolean continuesFrame() {
    return type == TILE_GROUP;
  }
}
