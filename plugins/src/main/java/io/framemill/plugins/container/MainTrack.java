package io.framemill.plugins.container;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toMap;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_ATTACHED_PIC;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_DEFAULT;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;

import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.global.avformat;

/** Picks a file's main video track: of those that move, the default one, or else the largest. */
final class MainTrack {
  /** A track of this many frames moves, whatever the others have. */
  private static final int ENOUGH_FRAMES = 30;

  /** Opens the file a second time, since packets that were read cannot be put back. */
  @FunctionalInterface
  interface Reopener {
    Container open() throws VideoException, IOException;
  }

  private MainTrack() {}

  static List<AVStream> candidates(Container file) {
    return file.tracks()
        .filter(track -> track.codecpar().codec_type() == AVMEDIA_TYPE_VIDEO)
        .filter(track -> (track.disposition() & AV_DISPOSITION_ATTACHED_PIC) == 0)
        .toList();
  }

  /** Picks by the lengths of an MP4's sample tables. */
  static AVStream byTables(List<AVStream> tracks) throws VideoException {
    return pick(tracks, avformat::avformat_index_get_entries_count);
  }

  /** Picks by counting packets, until the track that would win is known to move. */
  static AVStream byPackets(List<AVStream> tracks, Reopener file)
      throws VideoException, IOException {
    Map<Integer, Integer> counts = tracks.stream().collect(toMap(AVStream::index, track -> 0));
    if (tracks.size() > 1) {
      int favourite = pick(tracks, track -> ENOUGH_FRAMES).index();
      try (Container copy = file.open()) {
        while (counts.getOrDefault(favourite, 0) < ENOUGH_FRAMES
            && copy.next(counts::containsKey)) {
          counts.merge(copy.packet().stream_index(), 1, Integer::sum);
        }
      }
    }
    return pick(tracks, track -> counts.getOrDefault(track.index(), 0));
  }

  private static AVStream pick(List<AVStream> tracks, ToIntFunction<AVStream> frames)
      throws VideoException {
    int most = tracks.stream().mapToInt(frames).max().orElse(0);
    return tracks.stream()
        .filter(track -> !isStills(frames.applyAsInt(track), most))
        .max(
            comparingInt((AVStream track) -> track.disposition() & AV_DISPOSITION_DEFAULT)
                .thenComparingLong(
                    track -> (long) track.codecpar().width() * track.codecpar().height())
                .thenComparingInt(track -> -track.index()))
        .orElseThrow(Faults::noVideo);
  }

  private static boolean isStills(int frames, int most) {
    return frames < Math.min(2, most) || (frames < ENOUGH_FRAMES && 4 * frames < most);
  }
}
