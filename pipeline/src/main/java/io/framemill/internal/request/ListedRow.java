package io.framemill.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Hashes;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A row of a manifest. Its videos keep its text among their annotations, so this only says which
 * they are.
 *
 * @param number its place in its file
 * @param root where its relative paths start
 * @param videos in the row's order
 * @param cells the row itself, if it has no video
 * @param isPlain whether its one video's annotation tells all that a reader needs of it
 */
public record ListedRow(
    long number, String root, List<Member> videos, @Nullable JsonNode cells, boolean isPlain) {
  /**
   * A video of the row.
   *
   * @param annotation the checksum of the annotation that the row gives it. With it, a row that has
   *     been edited is never joined with the frames that its earlier text asked for.
   */
  public record Member(String id, String annotation) {
    /** Takes a request that has not been merged with others. */
    public static Member of(VideoRequest request) {
      return of(request.id(), request.annotations().get(0));
    }

    public static Member of(String id, String annotationText) {
      CRC32 checksum = new CRC32();
      checksum.update(annotationText.getBytes(UTF_8));
      return new Member(id, Hashes.spell(checksum));
    }
  }

  public ListedRow with(UnaryOperator<Member> change) {
    return new ListedRow(number, root, videos.stream().map(change).toList(), cells, isPlain);
  }

  /** Returns a hash whose sum over all rows changes with any of them, and with their order. */
  public long digest() {
    return Hashes.of(number, root, videos, cells);
  }
}
