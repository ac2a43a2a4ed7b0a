package io.framemill.plugins.container;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.OptionalLong;

/**
 * What a container's outer structure says of the file. FFmpeg takes a cut file for a short one, so
 * this reads the lengths itself.
 *
 * @param promisedBytes how long the file should be at least; 0 if the format does not say
 * @param neededBytes how much of that the video needs; the rest is index, sound or padding
 * @param fragmented whether an MP4's sample tables are spread through the file
 * @param cutsSound whether it ends among packets or tables of sound, behind all that the video
 *     needs
 * @param brokenAt where the structure shows that frames were lost before the end, if it does
 */
public record ContainerLayout(
    long promisedBytes,
    long neededBytes,
    boolean fragmented,
    boolean cutsSound,
    OptionalLong brokenAt) {

  ContainerLayout(long promisedBytes, long neededBytes) {
    this(promisedBytes, neededBytes, false);
  }

  ContainerLayout(long promisedBytes, long neededBytes, boolean cutsSound) {
    this(promisedBytes, neededBytes, false, cutsSound, OptionalLong.empty());
  }

  static ContainerLayout broken(long position) {
    return new ContainerLayout(0, 0, false, false, OptionalLong.of(position));
  }

  public static ContainerLayout read(Demuxer demuxer, SeekableByteChannel file) throws IOException {
    return switch (demuxer.container()) {
      case "mov" -> Mp4.layout(file, demuxer);
      case "matroska" -> Matroska.layout(file);
      case "avi" -> Avi.layout(file, demuxer.stream());
      case "asf" -> Asf.layout(file);
      case "flv" -> Flv.layout(file);
      case "apng" -> png(file);
      default -> new ContainerLayout(0, 0);
    };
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
      more = BlobIo.readAt(file, at + bytes.position(), bytes) > 0;
    }
    return bytes.clear();
  }

  static String tag(ByteBuffer bytes, int at) {
    return ISO_8859_1.decode(bytes.slice(at, 4)).toString();
  }
}
