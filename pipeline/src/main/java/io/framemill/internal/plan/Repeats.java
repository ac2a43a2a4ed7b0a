package io.framemill.internal.plan;

import io.framemill.internal.Words;
import java.io.Serializable;
import java.util.Optional;

/** Planned videos whose pixels are those of a video with another id, and the bytes they take. */
public record Repeats(long videos, long bytes) implements Serializable {
  static final Repeats NONE = new Repeats(0, 0);

  Repeats plus(Repeats other) {
    return new Repeats(videos + other.videos, bytes + other.bytes);
  }

  /** Returns what they cost of a plan's bytes, and the way to spare it. */
  Optional<String> warning(long plannedBytes) {
    return videos == 0
        ? Optional.empty()
        : Optional.of(
            ("Warning: the same frames are stored again for %s with another id, which costs %s."
                    + " --columns=id= stores them once, in about %s, where rows spell the path"
                    + " alike; label and caption are then the first row's, and annotations has all")
                .formatted(
                    Words.count(videos, "video"),
                    Words.bytes(bytes),
                    Words.bytes(plannedBytes - bytes)));
  }
}
