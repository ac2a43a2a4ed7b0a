package io.framemill.internal.clip;

import io.framemill.internal.Words;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What makes some videos quicker to decode, or could.
 *
 * @param pictures how many are decoded under {@code --tolerance}; 0 without it
 * @param exactPictures how many those videos would take without it
 * @param costByAdvice for each piece of a decoder's advice, the work that it applies to
 */
public record Savings(long pictures, long exactPictures, Map<String, Long> costByAdvice)
    implements Serializable {
  public static final Savings NONE = new Savings(0, 0, Map.of());

  /** Less work than this, about ten seconds of a core, is over before advice could be followed. */
  private static final long WORTH_ADVICE = 2_000_000_000L;

  public Savings plus(Savings other) {
    Map<String, Long> both = new TreeMap<>(costByAdvice);
    other.costByAdvice.forEach((advice, cost) -> both.merge(advice, cost, Long::sum));
    return new Savings(pictures + other.pictures, exactPictures + other.exactPictures, both);
  }

  /** Returns what {@code --tolerance} saves, if it was given. */
  public Optional<String> ofTolerance() {
    if (exactPictures == 0) {
      return Optional.empty();
    }
    return Optional.of(
        pictures >= exactPictures
            ? "--tolerance saves nothing here"
            : String.format(
                Locale.ROOT,
                "--tolerance saves %d%% of the decoding: about %s in place of %,d",
                100 * (exactPictures - pictures) / exactPictures,
                Words.count(pictures, "picture"),
                exactPictures));
  }

  /** Returns the advice that applies to much work, and to a tenth or more of the whole. */
  public List<String> adviceFor(long wholeCost) {
    return costByAdvice.entrySet().stream()
        .filter(advice -> advice.getValue() >= Math.max(WORTH_ADVICE, wholeCost / 10))
        .map(Map.Entry::getKey)
        .toList();
  }
}
