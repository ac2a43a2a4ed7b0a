package io.framemill.internal.plan;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The videos of a dataset that a run's input does not list.
 *
 * @param pruned whether the run removes them
 * @param examples the first few of their ids
 */
public record Unlisted(
    long videos, long clips, boolean pruned, List<String> examples, PruneEvidence evidence)
    implements Serializable {
  static final Unlisted NONE = none(PruneEvidence.NONE);

  private static final int EXAMPLES = 3;

  static Unlisted none(PruneEvidence evidence) {
    return new Unlisted(0, 0, false, List.of(), evidence);
  }

  Unlisted plus(Unlisted other) {
    return new Unlisted(
        videos + other.videos,
        clips + other.clips,
        pruned || other.pruned,
        Stream.concat(examples.stream(), other.examples.stream()).sorted().limit(EXAMPLES).toList(),
        evidence.plus(other.evidence));
  }

  /** Returns how many stay that are surely not in the input. */
  long kept() {
    return pruned || !evidence.unread().isEmpty() ? 0 : videos;
  }

  Optional<String> describe() {
    if (videos == 0) {
      return Optional.empty();
    }
    String unread = evidence.unread();
    return Optional.of(
        "%s: %s with %s (%s%s)%s"
            .formatted(
                pruned && unread.isEmpty() ? "To prune" : "No longer listed",
                Words.count(videos, "video"),
                Words.count(clips, "clip"),
                examples.stream().map(Words::quoted).collect(joining(", ")),
                videos > examples.size() ? ", ..." : "",
                unread.isEmpty() ? "" : ", perhaps since " + unread + " cannot be read"));
  }
}
