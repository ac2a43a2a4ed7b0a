package io.framemill.plugins.container;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The outer elements of a Matroska or WebM file, down to its blocks. */
public final class Matroska {
  private static final int HEAD_BYTES = 16;
  private static final long SEGMENT = 0x18538067;
  private static final long CLUSTER = 0x1F43B675;
  private static final long SIMPLE_BLOCK = 0xA3;
  private static final long SEEK_HEAD = 0x114D9B74;
  private static final long SEEK = 0x4DBB;
  private static final long SEEK_ID = 0x53AB;
  private static final long SEEK_POSITION = 0x53AC;

  /** What else may stand in a file, a segment or a cluster. */
  private static final Set<Long> OTHER_IDS =
      Set.of(
          0x1A45DFA3L,
          SEEK_HEAD,
          0x1549A966L,
          0x1654AE6BL,
          0x1C53BB6BL,
          0x1941A469L,
          0x1043A770L,
          0x1254C367L,
          0x5854L,
          0xA0L,
          0xA7L,
          0xABL,
          0xAFL,
          0xBFL,
          0xE7L,
          0xECL);

  /**
   * An element whose length was left open, as a live recording does, ends where its content starts.
   */
  private record Element(long id, long content, long end) {}

  private Matroska() {}

  static ContainerLayout layout(SeekableByteChannel file) throws IOException {
    long promised = 0;
    for (Element element = at(file, 0); element != null; element = at(file, element.end)) {
      if (element.id == SEGMENT && element.end > element.content) {
        return new ContainerLayout(
            element.end, element.end <= file.size() ? element.end : endOfClusters(file, element));
      }
      promised = element.id == CLUSTER || element.id == SIMPLE_BLOCK ? element.end : promised;
    }
    return new ContainerLayout(promised, promised);
  }

  /** The table of contents says where the cues and tags that follow the clusters start. */
  private static long endOfClusters(SeekableByteChannel file, Element segment) throws IOException {
    List<Long> listed = new ArrayList<>();
    long target = 0;
    long position = segment.content;
    for (Element element = at(file, position);
        element != null && element.id != CLUSTER;
        element = at(file, position)) {
      int length = (int) Math.min(Long.BYTES, element.end - element.content);
      if (length > 0 && (element.id == SEEK_ID || element.id == SEEK_POSITION)) {
        long value =
            bigEndian(ContainerLayout.bytesAt(file, element.content, Long.BYTES), 0, length);
        if (element.id == SEEK_ID) {
          target = value;
        } else if (target != CLUSTER) {
          listed.add(segment.content + value);
        }
      }
      position = element.id == SEEK_HEAD || element.id == SEEK ? element.content : element.end;
    }
    long firstCluster = position;
    return listed.stream().filter(start -> start > firstCluster).reduce(segment.end, Math::min);
  }

  /**
   * Finds bytes that are no element. FFmpeg steps over such to the next cluster, and says nothing.
   */
  public static OptionalLong firstBreak(SeekableByteChannel file) throws IOException {
    long end = file.size();
    for (long position = 0; position + HEAD_BYTES < end; ) {
      Element element = at(file, position);
      boolean descends = element != null && (element.id == SEGMENT || element.id == CLUSTER);
      if (element == null
          || !(descends || element.id == SIMPLE_BLOCK || OTHER_IDS.contains(element.id))) {
        return OptionalLong.of(position);
      }
      end =
          element.id == SEGMENT && element.end > element.content ? Math.min(end, element.end) : end;
      position = descends ? element.content : element.end;
    }
    return OptionalLong.empty();
  }

  private static @Nullable Element at(SeekableByteChannel file, long position) throws IOException {
    ByteBuffer head = ContainerLayout.bytesAt(file, position, HEAD_BYTES);
    int idBytes = width(head.get(0));
    int lengthBytes = idBytes > 4 ? 9 : width(head.get(idBytes));
    if (lengthBytes > 8) {
      return null;
    }
    long open = (1L << (7 * lengthBytes)) - 1;
    long length = bigEndian(head, idBytes, lengthBytes) & open;
    long content = position + idBytes + lengthBytes;
    return new Element(
        bigEndian(head, 0, idBytes), content, length == open ? content : content + length);
  }

  private static int width(byte first) {
    return Integer.numberOfLeadingZeros(first & 0xff) - 23;
  }

  private static long bigEndian(ByteBuffer bytes, int at, int count) {
    return bytes.getLong(at) >>> (8 * (8 - count));
  }
}
