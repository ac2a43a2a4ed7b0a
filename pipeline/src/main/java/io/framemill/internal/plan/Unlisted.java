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
 * @param unread a part of the input that could not be read, and so may list them; or empty
 */
public record Unlisted(
    long videos, long clips, boolean pruned, List<String> examples, String unread)
    implements Serializable {
  static final Unlisted NONE = besideUnread("");

  private static final int EXAMPLES = 3;

  static Unlisted besideUnread(String location) {
    return new Unlisted(0, 0, false, List.of(), location);
  }

  Unlisted plus(Unlisted other) {
    return new Unlisted(
        videos + other.videos,
        clips + other.clips,
        pruned || other.pruned,
        Stream.concat(examples.stream(), other.examples.stream()).sorted().limit(EXAMPLES).toList(),
        unread.isEmpty() ? other.unread : unread);
  }

  /** Returns how many stay that are surely not in the input. */
  long kept() {
    return pruned || !unread.isEmpty() ? 0 : videos;
  }

  Optional<String> describe() {
    if (videos == 0) {
      return Optional.empty();
    }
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
