package io.framemill.plugins.shots;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** PySceneDetect's rules for a cut, with no minimum length of a shot. */
enum Detector {
  ADAPTIVE,
  CONTENT,
  NONE;

  /** A frame is judged by so many on either side of it. */
  static final int REACH = 2;

  private static final double ADAPTIVE_RATIO = 3;
  private static final double ADAPTIVE_LEAST_SCORE = 15;
  private static final double CONTENT_SCORE = 27;

  /**
   * Returns whether a frame is the first of a shot.
   *
   * @param scores each frame's mean change from the one before, known up to {@link #REACH} past it
   */
  boolean isCut(double[] scores, int frame, Optional<Double> threshold) {
    return switch (this) {
      case ADAPTIVE ->
          frame >= REACH
              && frame < scores.length - REACH
              && scores[frame] >= ADAPTIVE_LEAST_SCORE
              && scores[frame] >= threshold.orElse(ADAPTIVE_RATIO) * meanAround(scores, frame);
      case CONTENT -> scores[frame] >= threshold.orElse(CONTENT_SCORE);
      case NONE -> false;
    };
  }

  private static double meanAround(double[] scores, int frame) {
    return IntStream.rangeClosed(frame - REACH, frame + REACH)
            .filter(other -> other != frame)
            .mapToDouble(other -> scores[other])
            .sum()
        / (2 * REACH);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
