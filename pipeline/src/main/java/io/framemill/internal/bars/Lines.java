package io.framemill.internal.bars;

import io.framemill.spi.Span;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** Some evenly spread points of each row, or of each column, as bright as they get in any frame. */
final class Lines {
  /** Stands for lines whose first and last are both too bright for a bar. */
  static final Lines LIT = new Lines(new byte[0], new byte[0]);

  /** No bar is brighter than this, even with the noise of a tape or after a change of levels. */
  static final int DARK = 32;

  /** A point is lit if it is more than so many levels brighter than the bar. */
  static final int FAINT = 3;

  private static final int POINTS = 48;
  private static final Span ALL_POINTS = new Span(0, POINTS);

  /** Line by line, each level less 128, so that bytes compare as levels do. */
  private final byte[] peaks;

  /** For each line, the most of its points that were lit in one frame. */
  private final byte[] lit;

  private Lines(byte[] peaks, byte[] lit) {
    this.peaks = peaks;
    this.lit = lit;
  }

  /** Looks at one frame, given the level at a place on a line. */
  static Lines of(int count, int length, IntBinaryOperator level) {
    int[] places = new int[POINTS];
    Arrays.setAll(places, point -> (2 * point + 1) * length / (2 * POINTS));
    int black = Math.min(median(level, 0, places), median(level, count - 1, places));
    if (black > DARK) {
      return LIT;
    }
    byte[] peaks = new byte[count * POINTS];
    byte[] lit = new byte[count];
    for (int line = 0; line < count; line++) {
      int above = 0;
      for (int point = 0; point < POINTS; point++) {
        int grey = level.applyAsInt(line, places[point]);
        peaks[line * POINTS + point] = (byte) (grey - 128);
        above += grey > black + FAINT ? 1 : 0;
      }
      lit[line] = (byte) above;
    }
    return new Lines(peaks, lit);
  }

  private static int median(IntBinaryOperator level, int line, int[] places) {
    int[] levels = new int[POINTS];
    Arrays.setAll(levels, point -> level.applyAsInt(line, places[point]));
    Arrays.sort(levels);
    return levels[POINTS / 2];
  }

  Lines plus(Lines more) {
    return count() == 0 || more.count() == 0
        ? LIT
        : new Lines(max(peaks, more.peaks), max(lit, more.lit));
  }

  private static byte[] max(byte[] one, byte[] other) {
    byte[] most = new byte[one.length];
    for (int at = 0; at < most.length; at++) {
      most[at] = (byte) Math.max(one[at], other[at]);
    }
    return most;
  }

  int count() {
    return lit.length;
  }

  private int peak(int line, int point) {
    return peaks[line * POINTS + point] + 128;
  }

  /** Returns the points that lie between any bars that cross the lines. */
  private Span litPoints() {
    int black =
        IntStream.of(0, count() - 1)
            .map(line -> median(this::peak, line, IntStream.range(0, POINTS).toArray()))
            .min()
            .orElseThrow();
    // Ringing lights a few points of a crossing bar, and the picture lights many.
    IntSummaryStatistics inside =
        IntStream.range(0, POINTS)
            .filter(
                point ->
                    IntStream.range(0, count())
                            .filter(line -> peak(line, point) > black + FAINT)
                            .count()
                        > count() / 8)
            .summaryStatistics();
    return inside.getCount() == 0 ? ALL_POINTS : new Span(inside.getMin(), inside.getMax() + 1);
  }

  Profile profile(boolean isCrossed) {
    Span points = isCrossed ? litPoints() : ALL_POINTS;
    int from = points.from();
    int to = points.to();
    double[] levels = new double[count()];
    double[] shares = new double[count()];
    double[] floors = new double[count()];
    Arrays.setAll(
        levels,
        line -> IntStream.range(from, to).map(point -> peak(line, point)).average().orElseThrow());
    Arrays.setAll(shares, line -> (double) lit[line] / (to - from));
    Arrays.setAll(
        floors,
        line ->
            IntStream.range(from, to)
                .map(point -> peak(line, point))
                .sorted()
                .toArray()[(to - from) / 4]);
    return new Profile(levels, floors, shares);
  }

  /**
   * A number for each line.
   *
   * @param levels the mean of its points
   * @param floors what a quarter of its points stay under, which subtitles and logos leave dark
   * @param litShares the share of it that was lit at once, which something small that moves through
   *     the dark keeps low
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Profile(double[] levels, double[] floors, double[] litShares) {
    Profile reversed() {
      return new Profile(reversed(levels), reversed(floors), reversed(litShares));
    }

    private static double[] reversed(double[] values) {
      return IntStream.range(0, values.length)
          .mapToDouble(at -> values[values.length - 1 - at])
          .toArray();
    }
  }
}
