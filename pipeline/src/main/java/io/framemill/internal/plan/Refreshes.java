package io.framemill.internal.plan;

import io.framemill.internal.Words;
import io.framemill.internal.clip.Piece;
import io.framemill.internal.dataset.Outcome;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * The written videos that a plan brings up to date.
 *
 * @param bytes of the plan's rows, those that take old ones' place and so need no room
 */
public record Refreshes(long newText, long newFrames, long bytes) implements Serializable {
  static final Refreshes NONE = new Refreshes(0, 0, 0);

  static Refreshes of(TrackedVideo planned) {
    boolean frames = planned.has(Outcome.Kind.FRAMES_CHANGED);
    ToLongFunction<Piece> bytes = piece -> piece.share().bytes();
    return new Refreshes(
        !frames && planned.has(Outcome.Kind.TEXT_CHANGED) ? 1 : 0,
        frames ? 1 : 0,
        planned.pieces().mapToLong(bytes).sum() - planned.newPieces().mapToLong(bytes).sum());
  }

  Refreshes plus(Refreshes other) {
    return new Refreshes(newText + other.newText, newFrames + other.newFrames, bytes + other.bytes);
  }

  Optional<String> describe() {
    return equals(NONE)
        ? Optional.empty()
        : Optional.of(
            "Refresh: new text for %s, new frames for %s"
                .formatted(Words.count(newText, "video"), Words.count(newFrames, "video")));
  }
}
