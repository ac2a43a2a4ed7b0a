package io.framemill.internal.bars;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How many of a picture's rows, or of its columns, are bars. Darkness alone makes none: a bar is
 * even, and ends in a step along a straight line.
 *
 * @param near those at the top, or on the left
 * @param far those on the opposite side
 */
record Bars(int near, int far) {
  static final Bars NONE = new Bars(0, 0);

  /** A bar without its like on the opposite side has to be this black. */
  private static final int BLACK = 8;

  // How much of the line past a bar has to be lit.
  private static final double LIT_IF_ALONE = 0.6;
  private static final double LIT_IF_PAIRED = 0.3;

  /** Bars that differ by no more lines than this are a pair. */
  private static final int OFF_CENTRE = 4;

  /** An encoder smears a bright edge over so many lines of its bar. */
  private static final int RINGING = 16;

  /** A line that is so much brighter than its bar is picture, however bright the next ones are. */
  private static final int CLEARLY_LIT = 24;

  /**
   * Darkness at one side that ends in a step.
   *
   * @param lit the share of the line past it that is lit
   */
  private record Step(int depth, double level, double lit) {
    static final Step NONE = new Step(0, 0, 0);

    boolean standsAlone() {
      return level <= BLACK && lit >= LIT_IF_ALONE;
    }
  }

  /** Takes whether other bars cross these lines. */
  static Bars of(Lines lines, boolean isCrossed) {
    if (lines.count() == 0) {
      return NONE;
    }
    Lines.Profile inwards = lines.profile(isCrossed);
    Lines.Profile outwards = inwards.reversed();
    Step near = step(inwards.levels(), inwards.litShares());
    Step far = step(outwards.levels(), outwards.litShares());
    return pair(near, far)
        .or(
            () ->
                pair(
                        step(inwards.floors(), inwards.litShares()),
                        step(outwards.floors(), outwards.litShares()))
                    .filter(
                        bars ->
                            isMostlyEmpty(inwards, bars.near) && isMostlyEmpty(outwards, bars.far)))
        .orElseGet(() -> new Bars(depth(near, far, inwards), depth(far, near, outwards)));
  }

  private static Optional<Bars> pair(Step near, Step far) {
    return Math.abs(near.depth - far.depth) <= OFF_CENTRE
            && Math.min(near.lit, far.lit) >= LIT_IF_PAIRED
        ? Optional.of(new Bars(near.depth, far.depth))
        : Optional.empty();
  }

  /** Subtitles and logos leave the outermost lines of a bar empty, and the sides of its others. */
  private static boolean isMostlyEmpty(Lines.Profile profile, int depth) {
    double black = profile.floors()[0] + 2 * Lines.FAINT;
    return profile.levels()[0] <= black
        && Arrays.stream(profile.floors(), 0, Math.max(0, depth - OFF_CENTRE))
            .allMatch(floor -> floor <= black);
  }

  /** A dark scene can hide where a bar ends. It is then as deep as the one opposite. */
  private static int depth(Step own, Step opposite, Lines.Profile profile) {
    boolean mirrors =
        opposite.standsAlone()
            && profile.floors()[0] <= BLACK
            && isMostlyEmpty(profile, opposite.depth);
    return Math.max(own.standsAlone() ? own.depth : 0, mirrors ? opposite.depth : 0);
  }

  /** Finds where the darkness at the start of some lines ends. */
  private static Step step(double[] levels, double[] litShares) {
    int last = levels.length - 1;
    IntToDoubleFunction rise = line -> levels[Math.max(0, Math.min(last, line))] - levels[0];
    int first =
        IntStream.rangeClosed(0, last)
            .filter(line -> rise.applyAsDouble(line) > Lines.FAINT)
            .findFirst()
            .orElse(last);
    if (levels[0] > Lines.DARK || first == last) {
      return Step.NONE;
    }
    double picture =
        IntStream.rangeClosed(first, first + RINGING).mapToDouble(rise).max().orElseThrow();
    int edge = first;
    while (rise.applyAsDouble(edge) < Math.min(CLEARLY_LIT, picture / 3)) {
      edge++;
    }
    // Scaling leaves a line that is half bar.
    if (rise.applyAsDouble(edge) < rise.applyAsDouble(edge + 1) / 2) {
      edge++;
    }
    boolean isAbrupt = rise.applyAsDouble(edge - 2) <= rise.applyAsDouble(edge + 1) / 3;
    return isAbrupt && edge < last ? new Step(edge, levels[0], litShares[edge + 1]) : Step.NONE;
  }
}
