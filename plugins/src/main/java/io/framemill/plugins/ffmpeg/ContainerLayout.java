package io.framemill.plugins.ffmpeg;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What a container's outer structure says of the file. FFmpeg takes a cut file for a short one, so
 * this reads the lengths itself.
 *
 * @param promisedBytes how long the file should be at least; 0 if the format does not say
 * @param neededBytes how much of that the video needs; the rest is index, sound or padding
 * @param fragmented whether an MP4's sample tables are spread through the file
 * @param brokenAt where the structure shows that frames were lost before the end, if it does
 */
record ContainerLayout(
    long promisedBytes, long neededBytes, boolean fragmented, OptionalLong brokenAt) {
  private static final int ASF_DATA_OBJECT = 0x75B22636;
  private static final Set<Integer> ASF_INDEX_OBJECTS = Set.of(0x33000890, 0xD6E229D3);
  private static final int FLV_VIDEO_TAG = 9;
  private static final int FLV_TAG_HEADER_BYTES = 11;
  private static final int FLV_TAG_TRAILER_BYTES = 4;

  /** The tag that ends an H.264 stream, which is too small for a picture. */
  private static final int FLV_LAST_TAG_BYTES = 20;

  ContainerLayout(long promisedBytes, long neededBytes) {
    this(promisedBytes, neededBytes, false, OptionalLong.empty());
  }

  static ContainerLayout broken(long position) {
    return new ContainerLayout(0, 0, false, OptionalLong.of(position));
  }

  static ContainerLayout read(Demuxer demuxer, SeekableByteChannel file) throws IOException {
    return switch (demuxer.container()) {
      case "mov" -> Mp4.layout(file, demuxer);
      case "matroska" -> Matroska.layout(file);
      case "avi" -> Avi.layout(file, demuxer.stream());
      case "asf" -> asf(file);
      case "flv" -> flv(file);
      case "apng" -> png(file);
      default -> new ContainerLayout(0, 0);
    };
  }

  private static ContainerLayout asf(SeekableByteChannel file) throws IOException {
    long header = bytesAt(file, 16, 8).order(LITTLE_ENDIAN).getLong(0);
    ByteBuffer data = bytesAt(file, header, 24).order(LITTLE_ENDIAN);
    long end = data.getInt(0) == ASF_DATA_OBJECT ? header + data.getLong(16) : 0;
    ByteBuffer next = bytesAt(file, end, 24).order(LITTLE_ENDIAN);
    return new ContainerLayout(
        end + (ASF_INDEX_OBJECTS.contains(next.getInt(0)) ? next.getLong(16) : 0), end);
  }

  private static ContainerLayout flv(SeekableByteChannel file) throws IOException {
    String key = "\0\bfilesize\0";
    ByteBuffer head = bytesAt(file, 0, 4096);
    int found =
        ISO_8859_1.decode(head.slice(0, head.limit() - Double.BYTES)).toString().indexOf(key);
    long promised = found < 0 ? 0 : (long) head.getDouble(found + key.length());
    if (promised <= file.size()) {
      return new ContainerLayout(promised, promised);
    }
    long at = Integer.toUnsignedLong(head.getInt(5)) + FLV_TAG_TRAILER_BYTES;
    while (at + FLV_TAG_HEADER_BYTES <= file.size()) {
      int typeAndLength = bytesAt(file, at, 4).getInt(0);
      long end = at + FLV_TAG_HEADER_BYTES + (typeAndLength & 0xffffff);
      boolean isCutVideo = end > file.size() && (typeAndLength >> 24 & 0x1f) == FLV_VIDEO_TAG;
      // Each tag ends with its own length, unless the walk is out of step.
      boolean isAstray =
          end + FLV_TAG_TRAILER_BYTES > promised
              || (end + FLV_TAG_TRAILER_BYTES <= file.size()
                  && bytesAt(file, end, 4).getInt(0) != end - at);
      if (isCutVideo || isAstray) {
        break;
      }
      at = end + FLV_TAG_TRAILER_BYTES;
    }
    return new ContainerLayout(
        promised, promised - at <= FLV_LAST_TAG_BYTES ? file.size() : promised);
  }

  /** Until the closing chunk has begun, another frame may follow. */
  private static ContainerLayout png(SeekableByteChannel file) throws IOException {
    long at = 8;
    long framesOwed = 0;
    for (ByteBuffer chunk = bytesAt(file, at, 12);
        at + 8 <= file.size();
        chunk = bytesAt(file, at, 12)) {
      switch (tag(chunk, 4)) {
        case "acTL" -> framesOwed += chunk.getInt(8);
        case "fcTL" -> framesOwed--;
        case "IEND" -> {
          return framesOwed > 0 ? broken(at) : new ContainerLayout(at + 12, at + 8);
        }
        default -> {}
      }
      at += 12 + Integer.toUnsignedLong(chunk.getInt(0));
    }
    return new ContainerLayout(at + 12, at + 12);
  }

  /** Bytes outside the file read as zeros. */
  static ByteBuffer bytesAt(SeekableByteChannel file, long at, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    boolean more = at >= 0 && at < file.size();
    while (more && bytes.hasRemaining()) {
      more = file.position(at + bytes.position()).read(bytes) > 0;
    }
    return bytes.clear();
  }

  static String tag(ByteBuffer bytes, int at) {
    return ISO_8859_1.decode(bytes.slice(at, 4)).toString();
  }
}
