package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.input.VideoRequest;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Clips of one video that one worker decodes. A long video is cut into several.
 *
 * @param fingerprint that of the video when it was planned
 * @param plan what all of the video's clips came to then; null to take them all, unplanned
 */
public record Piece(
    VideoRequest request, Fingerprint fingerprint, @Nullable Estimate plan, ClipSet clips)
    implements Serializable {
  static Piece whole(VideoRequest request) {
    return new Piece(request, Fingerprint.NONE, null, ClipSet.NONE);
  }

  /** Returns what the clips of a planned piece come to. */
  public Estimate share() {
    return requireNonNull(plan).shareOf(clips.size());
  }

  /** Joins two pieces of one video. */
  public Piece plus(Piece other) {
    return with(clips.plus(other.clips));
  }

  /** Returns another piece of the same video. */
  public Piece with(ClipSet otherClips) {
    return new Piece(request, fingerprint, plan, otherClips);
  }

  /** See {@link Estimate#toStore}. */
  public Piece toStore() {
    return new Piece(request, fingerprint, requireNonNull(plan).toStore(), clips);
  }

  /** Cuts this into pieces with about as many clips each, but no more pieces than clips. */
  public List<Piece> split(int pieces) {
    List<Integer> cheapCuts =
        plan == null || plan.cheapCuts() == null ? List.of() : plan.cheapCuts();
    return clips.split(Math.min(pieces, clips.size()), cheapCuts).stream().map(this::with).toList();
  }
}
