package io.framemill.internal.sample;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a video's plan comes to, without its frame numbers: those are worked out again where it is
 * decoded.
 *
 * @param digest tells whether they came out the same there
 * @param checksum of the files whose edits a {@link Fingerprint} could miss; empty if the video has
 *     none, and null if a dataset did not record it
 * @param units how many things pieces can share out: the clips of a fixed plan, or the frames of
 *     one that has sections. Any other plan is one.
 * @param guessedClips how many clips a plan that looks at content expects to give, if it says
 * @param exact whether {@code rows} and {@code bytes} are known, and not guessed
 * @param cost the work, in decoded pixels or their equal
 * @param bytesRead what was read to open the file; about none if it was open already
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Estimate(
    String digest,
    @Nullable String checksum,
    @JsonProperty("clips") int units,
    @Nullable Integer guessedClips,
    long rows,
    long bytes,
    boolean exact,
    long cost,
    long bytesRead)
    implements Serializable {
  /** Returns whether the two have the same clips of the same bytes, as far as both can tell. */
  public boolean matches(Estimate other) {
    return digest.equals(other.digest)
        && (!hasChecksum() || !other.hasChecksum() || Objects.equals(checksum, other.checksum));
  }

  public boolean hasChecksum() {
    return checksum != null && !checksum.isEmpty();
  }
}
