package io.framemill.internal.copies;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * How far two clips differ where they fit each other best, in bits of 256. The limits here lie
 * between what copies and what other moments of the same camera gave in {@code duplicates.py}.
 *
 * @param look the median over their common moments
 * @param change the mean over those, in which a moment counts by how much happens in it
 */
public record Likeness(int look, int change) {
  // The changes decide. A logo on a plain scene moves the look far.
  private static final int MOST_CHANGE = 72;
  private static final int MOST_LOOK = 100;

  // Changes under the first strength are mostly noise, and under the second much. The look then has
  // to decide.
  static final double FAINT = 0.04;
  private static final double CALM = 0.1;

  private static final int MOST_CHANGE_IF_CALM = 100;
  private static final int MOST_LOOK_IF_CALM = 18;

  /** Two encodings of the very same frames differ by no more. */
  private static final int SAME = 24;

  /** A copy has at least this share of the longer clip's time in common with it. */
  private static final double LEAST_OVERLAP = 0.55;

  /**
   * An act that is done twice fits well in part. So a part that is left out costs up to so many
   * bits.
   */
  private static final int COST_OF_ALL = 64;

  /** Clips are tried at shifts of this share of the longer one. */
  private static final double SHIFT = 1.0 / 32;

  /** Returns it for two clips that are not blank, if one is a copy of the other. */
  public static Optional<Likeness> ofCopies(Signature one, Signature other) {
    Signature longer = one.seconds() >= other.seconds() ? one : other;
    Signature shorter = one.seconds() >= other.seconds() ? other : one;
    double length = longer.seconds();
    if (shorter.seconds() < LEAST_OVERLAP * length) {
      return Optional.empty();
    }
    List<Likeness> tried = new ArrayList<>();
    double share = length == 0 ? 1 : shorter.seconds() / length;
    for (int step = (int) ((LEAST_OVERLAP - share) / SHIFT);
        step <= (1 - LEAST_OVERLAP) / SHIFT;
        step++) {
      tried.add(at(shorter, longer, step * SHIFT * length, false));
      tried.add(at(shorter, longer, step * SHIFT * length, true));
    }
    double strength = Math.max(one.strongestChange(), other.strongestChange());
    return tried.stream()
        .filter(likeness -> likeness.isOfCopies(strength))
        .min(comparingInt(Likeness::distance));
  }

  private static Likeness at(Signature shorter, Signature longer, double shift, boolean mirrored) {
    List<Signature.Moment> others = longer.moments();
    double margin = longer.seconds() / (2 * Math.max(1, others.size() - 1));
    int[] looks = new int[shorter.moments().size()];
    int common = 0;
    double changes = 0;
    double weights = 0;
    for (Signature.Moment moment : shorter.moments()) {
      double time = moment.seconds() - shorter.moments().get(0).seconds() + shift;
      if (time >= -margin && time <= longer.seconds() + margin) {
        Signature.Moment other = nearest(others, time + others.get(0).seconds());
        double weight = moment.strength() + other.strength() + Float.MIN_NORMAL;
        looks[common++] = moment.look().distance(other.look(), mirrored);
        changes += weight * moment.change().distance(other.change(), mirrored);
        weights += weight;
      }
    }
    Arrays.sort(looks, 0, common);
    return common == 0
        ? new Likeness(Hash.BYTES * Byte.SIZE, 0)
        : new Likeness(
            looks[common / 2],
            (int) (changes / weights) + COST_OF_ALL * (looks.length - common) / looks.length);
  }

  private static Signature.Moment nearest(List<Signature.Moment> moments, double time) {
    Signature.Moment nearest = moments.get(0);
    for (Signature.Moment moment : moments) {
      nearest =
          Math.abs(moment.seconds() - time) < Math.abs(nearest.seconds() - time) ? moment : nearest;
    }
    return nearest;
  }

  private boolean isOfCopies(double strength) {
    return (strength >= FAINT && change <= MOST_CHANGE && look <= MOST_LOOK)
        || (strength < CALM && change <= MOST_CHANGE_IF_CALM && look <= MOST_LOOK_IF_CALM);
  }

  int distance() {
    return look + change;
  }

  boolean showsSameFrames() {
    return look <= SAME && change <= SAME;
  }
}
