package io.framemill.plugins.ffmpeg;

import static io.framemill.plugins.ffmpeg.ContainerLayout.bytesAt;
import static io.framemill.plugins.ffmpeg.ContainerLayout.tag;
import static org.bytedeco.ffmpeg.global.avformat.avformat_index_get_entries_count;
import static org.bytedeco.ffmpeg.global.avformat.avformat_index_get_entry;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** The outer boxes of an MP4 or MOV file. */
final class Mp4 {
  /** Anything else may be bytes that some tool appended, and promises nothing. */
  private static final Set<String> PROMISING = Set.of("mdat", "moov", "moof", "mfra");

  private record Box(String type, long content, long end) {}

  private Mp4() {}

  static ContainerLayout layout(SeekableByteChannel file, AVStream video) throws IOException {
    long promised = 0;
    long needed = endOfSamples(video);
    long endOfMedia = 0;
    boolean fragmented = false;
    for (Box box : boxes(file, 0, file.size())) {
      if (PROMISING.contains(box.type)) {
        promised = box.end;
        endOfMedia = box.type.equals("mfra") ? endOfMedia : box.end;
      }
      fragmented |= box.type.equals("moof");
      if (box.type.equals("moov")) {
        List<Box> inside = boxes(file, box.content, Math.min(box.end, file.size()));
        List<Box> tracks = inside.stream().filter(child -> child.type.equals("trak")).toList();
        // Without its last tables a track may still open, with other times or keyframes.
        needed =
            Math.max(
                needed, video.index() < tracks.size() ? tracks.get(video.index()).end : box.end);
        fragmented |= inside.stream().anyMatch(child -> child.type.equals("mvex"));
      }
    }
    // Nothing says how many fragments followed one that is cut.
    needed = fragmented ? Math.max(needed, endOfMedia) : needed;
    return new ContainerLayout(Math.max(promised, needed), needed, fragmented);
  }

  private static List<Box> boxes(SeekableByteChannel file, long from, long to) throws IOException {
    List<Box> boxes = new ArrayList<>();
    for (long at = from; at >= 0 && at + 8 <= to; ) {
      ByteBuffer head = bytesAt(file, at, 16);
      boolean large = head.getInt(0) == 1;
      long length = large ? head.getLong(8) : Integer.toUnsignedLong(head.getInt(0));
      if (length < 8) {
        break;
      }
      boxes.add(new Box(tag(head, 4), at + (large ? 16 : 8), at + length));
      at += length;
    }
    return boxes;
  }

  /** An edit list can put samples in any order, so the last need not lie furthest. */
  private static long endOfSamples(AVStream video) {
    return IntStream.range(0, avformat_index_get_entries_count(video))
        .mapToObj(sample -> avformat_index_get_entry(video, sample))
        .mapToLong(sample -> sample.pos() + sample.size())
        .max()
        .orElse(0);
  }
}
