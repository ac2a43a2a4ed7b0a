package io.framemill.internal.clip;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a video's rows are made from, as four hashes, which datasets store. Earlier releases stored
 * one hash of the files' versions and the request; that stands for all four here.
 *
 * @param versions where its files are, and their sizes and times or generations
 * @param content a sample of their bytes
 * @param range the request's range and parameters
 * @param text its label, caption and annotations
 * @param heldText a {@link HeldText}, which is no hash and is never compared; null if it was not
 *     recorded
 */
public record Fingerprint(
    String versions, String content, String range, String text, @Nullable String heldText)
    implements Serializable {
  /** That of a video whose files could not be looked at. */
  public static final Fingerprint NONE = parse("");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Fingerprint parse(String spelled) {
    String[] parts = spelled.split("\\.", -1);
    return parts.length >= 4
        ? new Fingerprint(
            parts[0], parts[1], parts[2], parts[3], parts.length > 4 ? parts[4] : null)
        : new Fingerprint(spelled, spelled, spelled, spelled, null);
  }

  /**
   * Returns whether it is the one hash of an earlier release, which cannot tell what has changed.
   */
  public boolean isSingleHash() {
    return versions.equals(text);
  }

  public boolean givesSameFrames(Fingerprint other) {
    return content.equals(other.content) && range.equals(other.range);
  }

  public boolean givesSameRows(Fingerprint other) {
    return givesSameFrames(other) && text.equals(other.text);
  }

  @JsonValue
  @Override
  public String toString() {
    return isSingleHash()
        ? versions
        : Stream.of(versions, content, range, text, heldText)
            .filter(Objects::nonNull)
            .collect(joining("."));
  }
}
