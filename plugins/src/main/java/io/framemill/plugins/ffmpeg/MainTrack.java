package io.framemill.plugins.ffmpeg;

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
  /** Where no table counts a track's frames, so many packets are enough to compare tracks by. */
  private static final int PACKETS_TO_COMPARE = 300;

  private static final int FEW_FRAMES = 10;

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

  /** Picks by each track's share of the first packets. */
  static AVStream byPackets(List<AVStream> tracks, Reopener file)
      throws VideoException, IOException {
    Map<Integer, Integer> counts = tracks.stream().collect(toMap(AVStream::index, track -> 0));
    if (tracks.size() > 1) {
      try (Container copy = file.open()) {
        for (int read = 0; read < PACKETS_TO_COMPARE && copy.next(counts::containsKey); read++) {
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

  /** Two versions of one film may differ in rate, as 24 and 120 do, and then both move. */
  private static boolean isStills(long frames, long most) {
    return frames < FEW_FRAMES ? 2 * frames <= most && frames < most : 8 * frames < most;
  }
}
