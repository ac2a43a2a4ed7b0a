package io.framemill.plugins.ffmpeg;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.framemill.plugins.sound.VideoClock;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A video's clock, for its sound. Where recordings were joined, the file's times start again, and a
 * packet belongs to the recording among whose frames it is stored.
 *
 * @param positions where in the file each frame's packet starts, or -1
 */
record JoinedClock(Timeline timeline, IntToLongFunction positions) implements VideoClock {
  /** Sound is stored no further than so many seconds from its picture. */
  private static final double INTERLEAVING_SECONDS = 1;

  @Override
  public double shiftOf(double time, long position) {
    NavigableMap<Integer, Double> shifts = timeline.shifts();
    if (shifts.size() <= 1) {
      return shifts.isEmpty() ? 0 : shifts.firstEntry().getValue();
    }
    int frame = frameAt(position);
    int start = requireNonNullElse(shifts.floorKey(frame), shifts.firstKey());
    // Near a join, the last sound of one recording may follow the first picture of the next.
    ToDoubleFunction<Integer> distance =
        key ->
            Math.abs(time + requireNonNull(shifts.get(key)) - timeline.seconds()[frame])
                + (key == start ? 0 : INTERLEAVING_SECONDS);
    return requireNonNull(
        shifts.get(
            Stream.of(start, shifts.lowerKey(start), shifts.higherKey(start))
                .filter(Objects::nonNull)
                .min(comparingDouble(distance))
                .orElseThrow()));
  }

  /** Returns about the last frame that is stored before a position. B-frames blur the order. */
  private int frameAt(long position) {
    int before = 0;
    for (int after = timeline.seconds().length; after - before > 1; ) {
      int middle = (before + after) >>> 1;
      int known = middle;
      while (known > before && positions.applyAsLong(known) < 0) {
        known--;
      }
      if (positions.applyAsLong(known) <= position) {
        before = middle;
      } else {
        after = middle;
      }
    }
    return before;
  }
}
