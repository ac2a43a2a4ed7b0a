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

  /** Weaker changes are much noise, so that the look has to decide. */
  private static final double CALM = 0.07;

  private static final int MOST_CHANGE_IF_CALM = 100;
  private static final int MOST_LOOK_IF_CALM = 18;

  /** Two encodings of the very same frames differ by no more. */
  private static final int SAME = 24;

  /** A copy has at least this share of the longer clip's time in common with it. */
  private static final double LEAST_OVERLAP = 0.55;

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
    boolean isCalm = Math.max(one.strongestChange(), other.strongestChange()) < CALM;
    return tried.stream()
        .filter(likeness -> likeness.isOfCopies(isCalm))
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
        : new Likeness(looks[common / 2], (int) (changes / weights));
  }

  private static Signature.Moment nearest(List<Signature.Moment> moments, double time) {
    Signature.Moment nearest = moments.get(0);
    for (Signature.Moment moment : moments) {
      nearest =
          Math.abs(moment.seconds() - time) < Math.abs(nearest.seconds() - time) ? moment : nearest;
    }
    return nearest;
  }

  private boolean isOfCopies(boolean isCalm) {
    return (change <= MOST_CHANGE && look <= MOST_LOOK)
        || (isCalm && change <= MOST_CHANGE_IF_CALM && look <= MOST_LOOK_IF_CALM);
  }

  int distance() {
    return look + change;
  }

  boolean showsSameFrames() {
    return look <= SAME && change <= SAME;
  }
}
