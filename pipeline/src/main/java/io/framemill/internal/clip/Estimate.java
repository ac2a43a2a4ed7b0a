package io.framemill.internal.clip;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a plan comes to, without its frame numbers: those are worked out again where it is decoded.
 *
 * @param digest tells whether they came out the same there
 * @param checksum of the files whose edits a {@link Fingerprint} could miss; empty if the video has
 *     none, and null if a dataset did not record it
 * @param clips how many clips there are to share out; a plan that looks at content is one
 * @param guessedClips how many clips such a plan expects to give, if it says
 * @param exact whether {@code rows} and {@code bytes} are known, and not guessed
 * @param cost the work, in decoded pixels or their equal
 * @param bytesRead what was read to open the file; about none if it was open already
 * @param cheapCuts the clips, rising, that are the first after a keyframe; null if there are few
 * @param savings those of the whole video; null where there is nothing to tell
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Estimate(
    String digest,
    @Nullable String checksum,
    int clips,
    @Nullable Integer guessedClips,
    long rows,
    long bytes,
    boolean exact,
    long cost,
    long bytesRead,
    @Nullable List<Integer> cheapCuts,
    @Nullable Savings savings)
    implements Serializable {
  /** Returns whether the two have the same clips of the same bytes, as far as both can tell. */
  public boolean matches(Estimate other) {
    return digest.equals(other.digest)
        && (!hasChecksum() || !other.hasChecksum() || Objects.equals(checksum, other.checksum));
  }

  public boolean hasChecksum() {
    return checksum != null && !checksum.isEmpty();
  }

  /** Returns this without what only planning needs. */
  public Estimate toStore() {
    return new Estimate(
        digest, checksum, clips, guessedClips, rows, bytes, exact, cost, bytesRead, null, null);
  }

  /** Returns what some of the clips come to, taking all to be alike. */
  public Estimate shareOf(int someClips) {
    LongUnaryOperator share = whole -> Math.round((double) whole * someClips / clips);
    return new Estimate(
        digest,
        checksum,
        someClips,
        guessedClips,
        share.applyAsLong(rows),
        share.applyAsLong(bytes),
        exact,
        share.applyAsLong(cost),
        bytesRead,
        cheapCuts,
        savings);
  }
}
