package io.framemill.internal.copies;

import static java.util.stream.Collectors.toMap;

import io.framemill.spi.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Two clips of which one is a copy of the other. */
public record Match(Member clip, Member other, Likeness likeness) {
  static final Comparator<Match> CLOSEST_FIRST =
      Comparator.<Match>comparingInt(match -> match.likeness.distance())
          .thenComparing(match -> match.clip.id)
          .thenComparing(match -> match.other.id);

  /**
   * A clip, and what of its signature decides its part in a group.
   *
   * @param number as in its {@link Sketch}
   */
  public record Member(long number, String id, long sourceArea, Span frames) {
    public static Member of(long number, String id, Signature signature) {
      return new Member(number, id, signature.sourceArea(), signature.frames());
    }
  }

  /** Returns, by a clip's number, the id of the other clip that is most like it. */
  public static Map<Long, String> closest(List<Match> matches) {
    return matches.stream()
        .sorted(CLOSEST_FIRST)
        .collect(
            toMap(match -> match.clip.number, match -> match.other.id, (first, later) -> first));
  }
}
