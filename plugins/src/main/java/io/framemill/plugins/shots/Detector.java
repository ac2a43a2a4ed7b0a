package io.framemill.plugins.shots;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The rules for a cut. Two are PySceneDetect's, with no minimum length of a shot. */
enum Detector {
  THOROUGH,
  ADAPTIVE,
  CONTENT,
  NONE;

  // PySceneDetect's defaults, for a frame's mean change in HSV.
  private static final double ADAPTIVE_RATIO = 3;
  private static final double LEAST_SCORE = 15;
  private static final double CONTENT_SCORE = 27;

  /** {@link #ADAPTIVE} judges a frame by so many on either side of it. */
  private static final int NEAR = 2;

  /** {@link #THOROUGH} looks past those, which may belong to the same cut, as far as this. */
  static final int FAR = 8;

  // A cut that falls on a blended frame, or between two fields, has two scores. They must come to
  // so much, and each must have a share of it and stand out from the motion around.
  private static final double LEAST_SCORE_OF_A_PAIR = 24;
  private static final double LEAST_SHARE_OF_A_PAIR = 0.25;
  private static final double LEAST_RATIO_IN_A_PAIR = 1.5;

  /** Returns how many frames past one must have their scores before it can be judged. */
  int reach(double[] scores, int frame) {
    boolean inDoubt =
        this == THOROUGH
            && (scores[frame] >= LEAST_SCORE || partners(scores, frame).findAny().isPresent());
    return inDoubt ? FAR : NEAR;
  }

  /**
   * Returns whether a frame is the first of a shot.
   *
   * @param scores each frame's mean change from the one before, known as far as {@link #reach}
   */
  boolean isCut(double[] scores, int frame, Optional<Double> threshold) {
    double ratio = threshold.orElse(ADAPTIVE_RATIO);
    return switch (this) {
      case THOROUGH ->
          ADAPTIVE.isCut(scores, frame, threshold)
              || (reach(scores, frame) == FAR && standsOut(scores, frame, ratio));
      case ADAPTIVE ->
          frame >= NEAR
              && frame < scores.length - NEAR
              && scores[frame] >= LEAST_SCORE
              && scores[frame] >= ratio * meanAround(scores, frame);
      case CONTENT -> scores[frame] >= threshold.orElse(CONTENT_SCORE);
      case NONE -> false;
    };
  }

  private static double meanAround(double[] scores, int frame) {
    return IntStream.rangeClosed(frame - NEAR, frame + NEAR)
            .filter(other -> other != frame)
            .mapToDouble(other -> scores[other])
            .sum()
        / (2 * NEAR);
  }

  private static boolean standsOut(double[] scores, int frame, double ratio) {
    DoubleSummaryStatistics motion =
        DoubleStream.concat(
                motion(scores, frame - FAR, frame - NEAR).stream(),
                motion(scores, frame + NEAR + 1, frame + FAR + 1).stream())
            .summaryStatistics();
    if (motion.getCount() == 0) {
      return false;
    }
    // A pair is held to the busier side, or the start of a pan would pass for one.
    return (scores[frame] >= LEAST_SCORE && scores[frame] >= ratio * motion.getAverage())
        || partners(scores, frame)
            .anyMatch(
                other ->
                    scores[frame] + other >= ratio * motion.getMax()
                        && Math.min(scores[frame], other)
                            >= LEAST_RATIO_IN_A_PAIR * motion.getMax());
  }

  /** Returns the scores beside a frame's that could be the other half of a cut. */
  private static DoubleStream partners(double[] scores, int frame) {
    return IntStream.of(frame - 1, frame + 1)
        .filter(other -> other > 0 && other < scores.length)
        .mapToDouble(other -> scores[other])
        .filter(
            other ->
                scores[frame] + other >= LEAST_SCORE_OF_A_PAIR
                    && Math.min(scores[frame], other)
                        >= LEAST_SHARE_OF_A_PAIR * (scores[frame] + other));
  }

  /**
   * Returns the second highest score of some frames. The highest may be another cut; a lower one
   * may be a repeated frame, as in a pan that is drawn at half the rate.
   */
  private static OptionalDouble motion(double[] scores, int from, int to) {
    double[] rising =
        IntStream.range(Math.max(1, from), Math.min(scores.length, to))
            .mapToDouble(frame -> scores[frame])
            .sorted()
            .toArray();
    return Arrays.stream(rising)
        .skip(rising.length > 2 ? rising.length - 2 : Math.max(0, rising.length - 1))
        .findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
