package io.framemill.internal.sample;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;

/** Some of the {@linkplain Estimate#units units} of a video's plan. All are taken to be alike. */
public record Share(Estimate plan, NumberSet units) implements Serializable {
  public static Share whole(Estimate plan) {
    return new Share(plan, NumberSet.first(plan.units()));
  }

  public boolean isWhole() {
    return units.size() >= plan.units();
  }

  /** Returns whether its clips are among those of a plan that was made later. */
  public boolean belongsTo(Estimate later) {
    return plan.matches(later) && (isWhole() || plan.units() == later.units());
  }

  /** Returns which units of a later plan it stands for. */
  public NumberSet unitsOf(Estimate later) {
    return isWhole() ? NumberSet.first(later.units()) : units;
  }

  public long clips() {
    return partOf(requireNonNullElse(plan.guessedClips(), plan.units()));
  }

  public long rows() {
    return partOf(plan.rows());
  }

  public long bytes() {
    return partOf(plan.bytes());
  }

  public long cost() {
    return partOf(plan.cost());
  }

  private long partOf(long whole) {
    return Math.round(whole * Math.min(1, (double) units.size() / plan.units()));
  }
}
