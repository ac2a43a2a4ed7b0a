package io.framemill.plugins.container;

import static io.framemill.plugins.container.ContainerLayout.bytesAt;
import static io.framemill.plugins.container.ContainerLayout.tag;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bytedeco.ffmpeg.global.avformat.avformat_index_get_entries_count;
import static org.bytedeco.ffmpeg.global.avformat.avformat_index_get_entry;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avformat.AVStream;

/** The outer boxes of an MP4 or MOV file, and its edit lists. */
final class Mp4 {
  /** Anything else may be bytes that some tool appended, and promises nothing. */
  private static final Set<String> PROMISING = Set.of("mdat", "moov", "moof", "mfra");

  private static final Pattern MEDIA_TYPE = Pattern.compile("moof|mdat");
  private static final int SEARCH_BYTES = 64 << 10;

  private static final int MAX_EDITS = 100_000;

  private record Box(String type, long content, long end) {}

  private Mp4() {}

  static ContainerLayout layout(SeekableByteChannel file, Demuxer demuxer) throws IOException {
    long promised = 0;
    long needed = endOfSamples(demuxer.stream());
    long endOfMedia = 0;
    boolean fragmented = false;
    boolean cutsSound = false;
    for (Box box : boxes(file, 0, file.size())) {
      if (PROMISING.contains(box.type)) {
        promised = box.end;
        endOfMedia = box.type.equals("mfra") ? endOfMedia : box.end;
      }
      fragmented |= box.type.equals("moof");
      if (box.type.equals("moov")) {
        List<Box> tables = boxes(file, box.content, Math.min(box.end, file.size()));
        needed =
            box.end > file.size() && !hasAllVideoTables(tables, demuxer)
                ? Math.max(needed, box.end)
                : needed;
        cutsSound =
            box.end > file.size()
                && !tables.isEmpty()
                && tables.get(tables.size() - 1).type.equals("trak");
        fragmented |= tables.stream().anyMatch(table -> table.type.equals("mvex"));
      }
    }
    if (fragmented && promised == endOfMedia && hasMediaAfter(file, promised)) {
      return ContainerLayout.broken(promised);
    }
    // Nothing says how many fragments followed one that is cut.
    needed = fragmented ? Math.max(needed, endOfMedia) : needed;
    return new ContainerLayout(
        Math.max(promised, needed), needed, fragmented, cutsSound, OptionalLong.empty());
  }

  /** Returns what the edit list of a track plays, in order; nothing if there is no such list. */
  static List<Edit> edits(SeekableByteChannel file, int track) throws IOException {
    List<Box> movie = inside(file, boxesUpTo("moov", file, 0, file.size()), "moov", 0);
    Optional<Box> header = find(movie, "mvhd", 0);
    Optional<Box> list =
        find(inside(file, inside(file, movie, "trak", track), "edts", 0), "elst", 0);
    if (header.isEmpty() || list.isEmpty()) {
      return List.of();
    }
    // In version 1 of either box, times have eight bytes.
    ByteBuffer movieHead = bytesAt(file, header.get().content, 24);
    double tick = 1.0 / Math.max(1, movieHead.getInt(movieHead.get(0) == 1 ? 20 : 12));
    ByteBuffer head = bytesAt(file, list.get().content, 8);
    boolean wide = head.get(0) == 1;
    int entryBytes = wide ? 20 : 12;
    long room = (list.get().end - list.get().content - 8) / entryBytes;
    int count = (int) Math.max(0, Math.min(Math.min(head.getInt(4), room), MAX_EDITS));
    ByteBuffer entries = bytesAt(file, list.get().content + 8, count * entryBytes);
    List<Edit> edits = new ArrayList<>();
    long played = 0;
    for (int at = 0; at < entries.limit(); at += entryBytes) {
      long length = wide ? entries.getLong(at) : Integer.toUnsignedLong(entries.getInt(at));
      long from = wide ? entries.getLong(at + 8) : entries.getInt(at + 4);
      // Any other entry is a pause.
      if (from >= 0) {
        edits.add(new Edit(from, length * tick, played * tick));
      }
      played += length;
    }
    return edits;
  }

  private static Optional<Box> find(List<Box> boxes, String type, int number) {
    return boxes.stream().filter(box -> box.type.equals(type)).skip(number).findFirst();
  }

  private static List<Box> inside(
      SeekableByteChannel file, List<Box> boxes, String type, int number) throws IOException {
    Optional<Box> box = find(boxes, type, number);
    return box.isEmpty()
        ? List.of()
        : boxes(file, box.get().content, Math.min(box.get().end, file.size()));
  }

  /** A video track without its last tables may still open, with other times, or lose to stills. */
  private static boolean hasAllVideoTables(List<Box> tables, Demuxer demuxer) {
    int tracks = (int) tables.stream().filter(table -> table.type.equals("trak")).count();
    return tracks > demuxer.stream().index()
        && (!tables.get(tables.size() - 1).type.equals("trak") || demuxer.isAudio(tracks - 1));
  }

  /** FFmpeg takes bytes that are no box for the end, though more fragments may lie behind them. */
  private static boolean hasMediaAfter(SeekableByteChannel file, long position) throws IOException {
    for (long at = position; at + 8 < file.size(); at += SEARCH_BYTES - 3) {
      if (MEDIA_TYPE.matcher(ISO_8859_1.decode(bytesAt(file, at, SEARCH_BYTES))).find()) {
        return true;
      }
    }
    return false;
  }

  private static List<Box> boxes(SeekableByteChannel file, long from, long to) throws IOException {
    return boxesUpTo("", file, from, to);
  }

  /** Stops after the first of a type, since each fragment behind it would cost a read. */
  private static List<Box> boxesUpTo(String lastType, SeekableByteChannel file, long from, long to)
      throws IOException {
    List<Box> boxes = new ArrayList<>();
    for (long at = from; at >= 0 && at + 8 <= to; ) {
      ByteBuffer head = bytesAt(file, at, 16);
      boolean large = head.getInt(0) == 1;
      long length = large ? head.getLong(8) : Integer.toUnsignedLong(head.getInt(0));
      if (length < 8) {
        break;
      }
      boxes.add(new Box(tag(head, 4), at + (large ? 16 : 8), at + length));
      if (tag(head, 4).equals(lastType)) {
        break;
      }
      at += length;
    }
    return boxes;
  }

  /** An edit list can put samples in any order, so the last need not lie furthest. */
  static long endOfSamples(AVStream track) {
    return IntStream.range(0, avformat_index_get_entries_count(track))
        .mapToObj(sample -> avformat_index_get_entry(track, sample))
        .mapToLong(sample -> sample.pos() + sample.size())
        .max()
        .orElse(0);
  }
}
