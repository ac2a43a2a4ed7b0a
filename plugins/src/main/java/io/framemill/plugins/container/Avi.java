package io.framemill.plugins.container;

import static io.framemill.plugins.container.ContainerLayout.bytesAt;
import static io.framemill.plugins.container.ContainerLayout.tag;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bytedeco.ffmpeg.global.avformat.avformat_index_get_entries_count;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.bytedeco.ffmpeg.avformat.AVStream;

/**
 * The chunks of an AVI file. They carry no times, so FFmpeg steps over a lost one and numbers the
 * next in its place.
 */
public final class Avi {
  private static final int HEAD_BYTES = 8;

  /** A sound track with shorter ticks counts samples or bytes, and not packets. */
  private static final double SHORTEST_PACKET_SECONDS = 0.005;

  private static final Pattern CHUNK_ID = Pattern.compile("\\p{Print}{4}");

  /**
   * How far the chunks follow one another.
   *
   * @param end where the last whole one ends
   * @param frames the track's chunks before that, with the empty ones that repeat a picture
   * @param lastFull where the last of those that is not empty starts
   * @param endOfFrames where the list of frames that was last entered claims to end
   * @param broken whether they stop before the file does
   */
  private record Walk(long end, long frames, long lastFull, long endOfFrames, boolean broken) {}

  private Avi() {}

  static ContainerLayout layout(SeekableByteChannel file, AVStream video) throws IOException {
    long promised = 0;
    while (promised + HEAD_BYTES <= file.size()) {
      ByteBuffer chunk = bytesAt(file, promised, HEAD_BYTES);
      long length = length(chunk);
      if (!tag(chunk, 0).equals("RIFF") || length == 0) {
        break;
      }
      // Some cameras count the chunk's own header in.
      promised += length == file.size() ? length : HEAD_BYTES + length;
    }
    if (promised <= file.size()) {
      return new ContainerLayout(promised, promised);
    }
    // A large file has further lists of frames behind its first index, so the frames are counted.
    Walk walk = walk(file, video);
    if (video.nb_frames() > 0 && walk.frames >= video.nb_frames()) {
      return new ContainerLayout(promised, walk.end, walk.end < walk.endOfFrames);
    }
    return video.nb_frames() > 0 && walk.broken
        ? ContainerLayout.broken(walk.end)
        : new ContainerLayout(promised, promised);
  }

  /**
   * Returns how much of any file to show FFmpeg. Given part of an AVI's index, it may read only the
   * frames in that part; given none, it reads them all.
   */
  static long withoutCutIndex(SeekableByteChannel file) throws IOException {
    ByteBuffer head = bytesAt(file, 0, HEAD_BYTES + 4);
    boolean isCutAvi =
        tag(head, HEAD_BYTES).equals("AVI ") && length(head) > file.size() - HEAD_BYTES;
    for (long at = HEAD_BYTES + 4; isCutAvi && at + HEAD_BYTES <= file.size(); ) {
      ByteBuffer chunk = bytesAt(file, at, HEAD_BYTES);
      long end = at + HEAD_BYTES + length(chunk);
      if (tag(chunk, 0).equals("idx1") && end > file.size()) {
        return at;
      }
      at = end + length(chunk) % 2;
    }
    return file.size();
  }

  /** Finds where frames were lost, if fewer came than the header or the index counts. */
  public static OptionalLong firstBreak(SeekableByteChannel file, AVStream video, Packets packets)
      throws IOException {
    int last = packets.count() - 1;
    long counted = video.nb_frames();
    int indexed = avformat_index_get_entries_count(video);
    if (last < 0
        || (counted > 0
            && packets.decodedAt(last) - packets.decodedAt(0) + 1 >= counted
            && packets.count() >= indexed)) {
      return OptionalLong.empty();
    }
    // Either count may also be plain wrong, which is no damage.
    Walk walk = walk(file, video);
    boolean skipped = walk.end < packets.position(last) || walk.frames < indexed;
    boolean endedEarly =
        walk.lastFull > packets.position(last)
            || (walk.end < walk.endOfFrames && walk.frames < counted);
    return skipped || endedEarly ? OptionalLong.of(walk.end) : OptionalLong.empty();
  }

  /**
   * Returns by how many seconds a sound track's packets are late, given where they start. FFmpeg
   * writes an empty chunk for each packet's worth of silence, but passes over those when it reads.
   */
  public static LongToDoubleFunction delays(
      SeekableByteChannel file, AVStream sound, AVStream video) throws IOException {
    double tick = av_q2d(sound.time_base());
    if (tick < SHORTEST_PACKET_SECONDS
        || avformat_index_get_entries_count(sound) >= sound.nb_frames()) {
      return position -> 0;
    }
    LongStream.Builder emptyChunks = LongStream.builder();
    LongStream.Builder packets = LongStream.builder();
    walk(file, sound, emptyChunks, packets);
    long[] empty = emptyChunks.build().toArray();
    // It writes those of a late start behind the first packet.
    long second = packets.build().skip(1).findFirst().orElse(0);
    // And it starts the sound later by as much as B-frames hold the first picture back.
    double heldBack = video.codecpar().video_delay() * av_q2d(video.time_base());
    return position -> {
      int before = -Arrays.binarySearch(empty, Math.max(position, second)) - 1;
      return Math.max(0, before * tick - heldBack);
    };
  }

  private static Walk walk(SeekableByteChannel file, AVStream video) throws IOException {
    return walk(file, video, empty -> {}, full -> {});
  }

  private static Walk walk(
      SeekableByteChannel file, AVStream track, LongConsumer emptyChunks, LongConsumer fullChunks)
      throws IOException {
    Pattern frameId = Pattern.compile(String.format(Locale.ROOT, "%02d(?!pc|ix)..", track.index()));
    long frames = 0;
    long lastFull = 0;
    long endOfFrames = 0;
    long at = 0;
    while (true) {
      ByteBuffer chunk = bytesAt(file, at, HEAD_BYTES + 4);
      String id = tag(chunk, 0);
      long end = at + HEAD_BYTES + length(chunk);
      boolean breaksOutOfFrames = at < endOfFrames && (end > endOfFrames || id.equals("idx1"));
      boolean fits = CHUNK_ID.matcher(id).matches() && !breaksOutOfFrames;
      if (id.equals("RIFF") || id.equals("LIST")) {
        endOfFrames = tag(chunk, HEAD_BYTES).equals("movi") ? end : endOfFrames;
        at += HEAD_BYTES + 4;
      } else if (fits && end <= file.size()) {
        if (frameId.matcher(id).matches()) {
          frames++;
          if (length(chunk) == 0) {
            emptyChunks.accept(at);
          } else {
            fullChunks.accept(at);
            lastFull = at;
          }
        }
        at = end + length(chunk) % 2;
      } else {
        return new Walk(
            Math.min(at, file.size()),
            frames,
            lastFull,
            endOfFrames,
            !fits && at + HEAD_BYTES <= file.size());
      }
    }
  }

  /** A writer that was never closed leaves 0 or -1. */
  private static long length(ByteBuffer chunk) {
    int length = chunk.order(LITTLE_ENDIAN).getInt(4);
    return length == -1 ? 0 : Integer.toUnsignedLong(length);
  }
}
