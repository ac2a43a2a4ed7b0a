package io.framemill.internal.sample;

import static java.util.Comparator.comparingLong;

import io.framemill.spi.Span;
import io.framemill.spi.VideoInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves wanted frames to ones that are cheaper to decode. It reads only times and keyframes, so all
 * decoders and workers agree. Datasets rest on its choice, which therefore can never change.
 *
 * <p>A frame costs the frames from its keyframe up to it, less those that the frame before paid
 * for. So each goes to a keyframe or else as early as it may, and what is searched for is which
 * frame gets which keyframe.
 */
final class Tolerance {
  /** Some decoders give times in whole microseconds. */
  private static final double SAME_INSTANT = 1.5e-6;

  // These bound the search where a tolerance spans very many keyframes.
  private static final int KEYFRAMES_EACH_WAY = 16;
  private static final int PATHS_KEPT = 32;

  /** Places for the frames so far, the latest first, and what they come to. */
  private record Path(
      @Nullable Path before, int frame, long pictures, long offKeyframes, long framesMoved) {
    static final Path NONE = new Path(null, -1, 0, 0, 0);
    static final Comparator<Path> BEST_FIRST =
        comparingLong(Path::pictures)
            .thenComparingLong(Path::offKeyframes)
            .thenComparingLong(Path::framesMoved)
            .thenComparingInt(Path::frame);
  }

  private final VideoInfo video;
  private final Span range;
  private final double seconds;
  private final Keyframes keyframes;

  /** Takes a whole video, the range that frames must stay in, and how far they may move. */
  Tolerance(VideoInfo video, Span range, double seconds) {
    this.video = video;
    this.range = range;
    this.seconds = seconds + SAME_INSTANT;
    keyframes = new Keyframes(video);
  }

  /** Returns where distinct, rising frames go. Those are distinct and rising too. */
  int[] move(int[] wanted) {
    int[] latest = latestPlaces(wanted);
    List<Path> paths = List.of(Path.NONE);
    int earliest = range.from();
    for (int i = 0; i < wanted.length; i++) {
      while (secondsBetween(earliest, wanted[i]) > seconds) {
        earliest++;
      }
      paths = extend(paths, wanted[i], earliest, latest[i]);
    }
    int[] places = new int[wanted.length];
    Path path = paths.get(0);
    for (int i = wanted.length - 1; path.before != null; i--, path = path.before) {
      boolean onTheWay =
          i + 1 < wanted.length
              && keyframes.lastUpTo(places[i + 1]) < path.frame
              && path.frame < wanted[i];
      // What is decoded anyway, on the way to the next frame, is no cheaper for being early.
      places[i] = onTheWay ? Math.min(wanted[i], places[i + 1] - 1) : path.frame;
    }
    return places;
  }

  /** Returns how late each frame may be, if those after it are to have room. */
  private int[] latestPlaces(int[] wanted) {
    int[] latest = new int[wanted.length];
    int place = range.to();
    for (int i = wanted.length - 1; i >= 0; i--) {
      do {
        place--;
      } while (secondsBetween(wanted[i], place) > seconds);
      latest[i] = place;
    }
    return latest;
  }

  /** Returns the best paths that place one more frame, the very best first. */
  private List<Path> extend(List<Path> paths, int wanted, int earliest, int latest) {
    List<Path> longer = new ArrayList<>();
    paths.forEach(path -> longer.add(step(path, wanted, Math.max(earliest, path.frame + 1))));
    int nearest = keyframes.countUpTo(wanted);
    int from = Math.max(keyframes.countUpTo(earliest - 1), nearest - KEYFRAMES_EACH_WAY);
    int to = Math.min(keyframes.countUpTo(latest), nearest + KEYFRAMES_EACH_WAY);
    for (int keyframe : keyframes.slice(from, to)) {
      // A keyframe costs the same after any path, so the best that ends before it is enough.
      paths.stream()
          .filter(path -> path.frame < keyframe)
          .findFirst()
          .ifPresent(path -> longer.add(step(path, wanted, keyframe)));
    }
    Set<Integer> taken = new HashSet<>();
    return longer.stream()
        .sorted(Path.BEST_FIRST)
        .filter(path -> taken.add(path.frame))
        .limit(PATHS_KEPT)
        .toList();
  }

  private Path step(Path path, int wanted, int place) {
    int keyframe = keyframes.lastUpTo(place);
    return new Path(
        path,
        place,
        path.pictures + place - Math.max(keyframe - 1, path.frame),
        path.offKeyframes + (place == keyframe ? 0 : 1),
        path.framesMoved + Math.abs(place - wanted));
  }

  private double secondsBetween(int first, int second) {
    return video.timestamp(second) - video.timestamp(first);
  }
}
