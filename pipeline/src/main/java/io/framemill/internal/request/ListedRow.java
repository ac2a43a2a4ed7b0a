package io.framemill.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Hashes;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A row of a manifest. Its videos keep its text among their annotations, so this only says which
 * they are.
 *
 * @param videos in the row's order
 * @param cells the row itself, if it has no video
 * @param isPlain whether it has one video and is no conversation; not stored
 */
public record ListedRow(
    List<Member> videos,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode cells,
    @JsonIgnore boolean isPlain) {
  /**
   * A video of the row.
   *
   * @param annotation the checksum of the annotation that the row gives it. With it, a row that has
   *     been edited is never joined with the frames of a video that is stale.
   */
  public record Member(String id, String annotation) {
    public static Member of(String id, String annotationText) {
      CRC32 checksum = new CRC32();
      checksum.update(annotationText.getBytes(UTF_8));
      return new Member(id, Hashes.spell(checksum));
    }
  }
}
