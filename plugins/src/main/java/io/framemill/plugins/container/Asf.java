package io.framemill.plugins.container;

import static io.framemill.plugins.container.ContainerLayout.bytesAt;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.OptionalLong;
import java.util.Set;

/** The objects and packets of a WMV file. FFmpeg steps over a broken packet in silence. */
public final class Asf {
  private static final int DATA_OBJECT = 0x75B22636;
  private static final Set<Integer> INDEX_OBJECTS = Set.of(0x33000890, 0xD6E229D3);
  private static final int FILE_PROPERTIES = 0x8CABDCA1;
  private static final int FIRST_HEADER_OBJECT = 30;
  private static final int OBJECT_HEAD_BYTES = 24;
  private static final int PACKET_SIZE_IN_PROPERTIES = 92;
  private static final int DATA_HEAD_BYTES = 50;
  private static final int MAX_PACKET_BYTES = 1 << 20;
  private static final int TIMES_BYTES = 6;

  /** Says that two bytes of error correction follow, which are zero. */
  private static final int PACKET_START = 0x82;

  private Asf() {}

  static ContainerLayout layout(SeekableByteChannel file) throws IOException {
    long header = littleEndian(file, 16, 8).getLong(0);
    ByteBuffer data = littleEndian(file, header, 24);
    long end = data.getInt(0) == DATA_OBJECT ? header + data.getLong(16) : 0;
    ByteBuffer next = littleEndian(file, end, 24);
    return new ContainerLayout(
        end + (INDEX_OBJECTS.contains(next.getInt(0)) ? next.getLong(16) : 0), end);
  }

  /** Finds the first packet that is not sound. All have one size. */
  public static OptionalLong firstBreak(SeekableByteChannel file, ContainerLayout layout)
      throws IOException {
    long header = littleEndian(file, 16, 8).getLong(0);
    long size = packetSize(file, header);
    long first = header + DATA_HEAD_BYTES;
    long end = Math.min(file.size(), layout.neededBytes());
    if (size <= 0
        || size > MAX_PACKET_BYTES
        || !(startsPacket(littleEndian(file, first, 3))
            || startsPacket(littleEndian(file, end - size, 3)))) {
      return OptionalLong.empty();
    }
    for (long at = first; at + size <= end; at += size) {
      if (!isSound(littleEndian(file, at, (int) size))) {
        return OptionalLong.of(at);
      }
    }
    return OptionalLong.empty();
  }

  private static boolean startsPacket(ByteBuffer bytes) {
    return bytes.getChar() == PACKET_START && bytes.get() == 0;
  }

  /** Follows the pieces of frames in a packet, each of which has a header with its length. */
  private static boolean isSound(ByteBuffer packet) {
    try {
      if (!startsPacket(packet)) {
        return false;
      }
      int lengths = packet.get();
      int properties = packet.get();
      field(packet, lengths >> 5);
      field(packet, lengths >> 1);
      field(packet, lengths >> 3);
      skip(packet, TIMES_BYTES);
      boolean several = (lengths & 1) != 0;
      int payloads = several ? packet.get() : 1;
      for (int left = payloads & 0x3f; left > 0; left--) {
        int stream = packet.get() & 0x7f;
        field(packet, properties >> 4);
        field(packet, properties >> 2);
        skip(packet, field(packet, properties));
        skip(packet, several ? field(packet, payloads >> 6) : 0);
        if (stream == 0) {
          return false;
        }
      }
      return true;
    } catch (BufferUnderflowException | IllegalArgumentException pastItsEnd) {
      return false;
    }
  }

  /** Reads a number whose width the two lowest bits of some flags give. */
  private static int field(ByteBuffer packet, int flags) {
    return switch (flags & 3) {
      case 1 -> packet.get() & 0xff;
      case 2 -> packet.getChar();
      case 3 -> packet.getInt();
      default -> 0;
    };
  }

  private static void skip(ByteBuffer packet, int bytes) {
    packet.position(packet.position() + bytes);
  }

  private static long packetSize(SeekableByteChannel file, long endOfHeader) throws IOException {
    for (long at = FIRST_HEADER_OBJECT; at < Math.min(endOfHeader, file.size()); ) {
      ByteBuffer object = littleEndian(file, at, PACKET_SIZE_IN_PROPERTIES + 4);
      if (object.getInt(0) == FILE_PROPERTIES) {
        return object.getInt(PACKET_SIZE_IN_PROPERTIES);
      }
      at += Math.max(OBJECT_HEAD_BYTES, Math.min(file.size(), object.getLong(16)));
    }
    return 0;
  }

  private static ByteBuffer littleEndian(SeekableByteChannel file, long at, int count)
      throws IOException {
    return bytesAt(file, at, count).order(LITTLE_ENDIAN);
  }
}
