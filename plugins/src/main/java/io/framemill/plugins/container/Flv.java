package io.framemill.plugins.container;

import static io.framemill.plugins.container.ContainerLayout.bytesAt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.OptionalLong;
import java.util.Set;

/** The tags of an FLV file, each of which ends with its own length. */
public final class Flv {
  private static final int VIDEO_TAG = 9;

  /** Sound, video and script data. */
  private static final Set<Integer> TAGS = Set.of(8, VIDEO_TAG, 18);

  private static final int TAG_HEADER_BYTES = 11;
  private static final int TAG_TRAILER_BYTES = 4;

  /** The tag that ends an H.264 stream, which is too small for a picture. */
  private static final int LAST_TAG_BYTES = 20;

  private Flv() {}

  static ContainerLayout layout(SeekableByteChannel file) throws IOException {
    String key = "\0\bfilesize\0";
    ByteBuffer head = bytesAt(file, 0, 4096);
    int found =
        ISO_8859_1.decode(head.slice(0, head.limit() - Double.BYTES)).toString().indexOf(key);
    long promised = found < 0 ? 0 : (long) head.getDouble(found + key.length());
    if (promised <= file.size()) {
      return new ContainerLayout(promised, promised);
    }
    long at = Integer.toUnsignedLong(head.getInt(5)) + TAG_TRAILER_BYTES;
    while (at + TAG_HEADER_BYTES <= file.size()) {
      int typeAndLength = bytesAt(file, at, 4).getInt(0);
      long end = at + TAG_HEADER_BYTES + (typeAndLength & 0xffffff);
      boolean isCutVideo = end > file.size() && (typeAndLength >> 24 & 0x1f) == VIDEO_TAG;
      // Each tag ends with its own length, unless the walk is out of step.
      boolean isAstray =
          end + TAG_TRAILER_BYTES > promised
              || (end + TAG_TRAILER_BYTES <= file.size()
                  && bytesAt(file, end, 4).getInt(0) != end - at);
      if (isCutVideo || isAstray) {
        break;
      }
      at = end + TAG_TRAILER_BYTES;
    }
    return new ContainerLayout(
        promised,
        promised - at <= LAST_TAG_BYTES ? file.size() : promised,
        promised - file.size() > LAST_TAG_BYTES);
  }

  /**
   * Finds where the chain of tags breaks. FFmpeg searches on for the next tag, and says nothing.
   */
  public static OptionalLong firstBreak(SeekableByteChannel file, ContainerLayout layout)
      throws IOException {
    long promised = layout.promisedBytes();
    long size = promised > 0 ? Math.min(file.size(), promised) : file.size();
    long at = Integer.toUnsignedLong(bytesAt(file, 5, 4).getInt(0)) + TAG_TRAILER_BYTES;
    while (at + TAG_HEADER_BYTES <= size) {
      ByteBuffer header = bytesAt(file, at, TAG_HEADER_BYTES);
      int typeAndLength = header.getInt(0);
      long end = at + TAG_HEADER_BYTES + (typeAndLength & 0xffffff);
      int stream = header.getInt(TAG_HEADER_BYTES - 4) & 0xffffff;
      // Some muxers get every length wrong, so only a header that can be none proves a break.
      if (!TAGS.contains(typeAndLength >> 24 & 0x1f) || stream != 0) {
        return OptionalLong.of(at);
      }
      at = end + TAG_TRAILER_BYTES;
    }
    return OptionalLong.empty();
  }
}
