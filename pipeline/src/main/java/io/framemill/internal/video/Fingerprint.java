package io.framemill.internal.video;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.framemill.internal.Hashes;
import io.framemill.internal.input.HeldText;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a video's rows are made from, as four hashes, which datasets store.
 *
 * @param versions where its files are, and their sizes and times or generations
 * @param content a sample of their bytes
 * @param range the request's range and parameters
 * @param text its label, caption and annotations
 * @param heldText a {@link HeldText}, which is no hash and tells of no change; null if it was not
 *     recorded
 */
public record Fingerprint(
    String versions, String content, String range, String text, @Nullable String heldText)
    implements Serializable {
  /** That of a video whose files could not be looked at. */
  public static final Fingerprint NONE = parse("");

  /** A single hash stands for all four. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Fingerprint parse(String spelled) {
    String[] parts = spelled.split("\\.", -1);
    return parts.length >= 4
        ? new Fingerprint(
            parts[0], parts[1], parts[2], parts[3], parts.length > 4 ? parts[4] : null)
        : new Fingerprint(spelled, spelled, spelled, spelled, null);
  }

  /** Returns that of a request, given its files' versions and a hash of their content. */
  public static Fingerprint of(VideoRequest request, List<FileVersion> versions, String content) {
    return new Fingerprint(
        Hashes.hex(
            versions.stream().map(FileVersion::text).toList(),
            request.allLocations().stream().map(Locations::scrub).toList()),
        content,
        Hashes.hex(request.start(), request.end(), request.params(), request.image() != null),
        textOf(request),
        HeldText.of(request).toString());
  }

  public static String textOf(VideoRequest request) {
    return Hashes.hex(
        request.label(), request.labelIndex(), request.caption(), request.annotations());
  }

  public Fingerprint withHeldText(@Nullable String held) {
    return new Fingerprint(versions, content, range, text, held);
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
    return Stream.of(versions, content, range, text, heldText)
        .filter(Objects::nonNull)
        .collect(joining("."));
  }
}
