package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.table.Tables;
import io.framemill.internal.table.Template;
import io.framemill.internal.table.TextLists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The videos that a cell of a manifest names, as it spells them. */
final class VideoCell {
  /** Each of a row's videos keeps the whole row, so a file's list of all videos must not be one. */
  private static final int MAX_VIDEOS = 1000;

  /** How Hugging Face stores a file. */
  private static final Set<String> FILE_KEYS = Set.of("path", "bytes");

  private static final Pattern NO_COMMA = Pattern.compile("'\\s+'");

  private VideoCell() {}

  /**
   * Reads a cell.
   *
   * @param isSeveral whether a list in it is one of videos, and not of one video's images
   * @throws IllegalArgumentException if it holds anything else
   */
  static List<VideoLocation> read(JsonNode cell, Predicate<JsonNode> isSeveral) {
    if (Template.isBlank(cell)) {
      return List.of();
    }
    // NumPy, and so pandas, writes a list without commas.
    JsonNode list =
        cell.isTextual()
            ? TextLists.parse(NO_COMMA.matcher(cell.asText().strip()).replaceAll("', '"))
                .orElse(cell)
            : cell;
    if (!list.isArray() || !isSeveral.test(list)) {
      return List.of(one(cell));
    }
    if (Json.items(list).anyMatch(VideoCell::isRow)) {
      throw new IllegalArgumentException("its videos are rows of their own, not paths");
    }
    if (list.size() > MAX_VIDEOS) {
      throw new IllegalArgumentException(
          "this row has %s; give each a row of its own, as with --jq='.videos[]'"
              .formatted(Words.count(list.size(), "video")));
    }
    return Json.items(list).filter(item -> !Template.isBlank(item)).map(VideoCell::one).toList();
  }

  static boolean hasOnlyVideos(JsonNode list) {
    return !list.isEmpty()
        && Json.items(list).allMatch(item -> VideoLocation.isVideoName(item.asText()));
  }

  static boolean hasNoImage(JsonNode list) {
    return Json.items(list).noneMatch(item -> VideoLocation.isImageName(item.asText()));
  }

  private static boolean isRow(JsonNode item) {
    return item.properties().stream().anyMatch(key -> !FILE_KEYS.contains(key.getKey()));
  }

  private static VideoLocation one(JsonNode value) {
    Optional<VideoLocation> embedded = EmbeddedVideo.in(value);
    if (embedded.isPresent()) {
      return embedded.get();
    }
    if (value.isBinary() || value.path("bytes").isBinary()) {
      throw new IllegalArgumentException(
          "its video is the bytes of another column; keep that column's name, and pass"
              + " --columns=video=NAME");
    }
    if (value.isObject() && value.hasNonNull("path")) {
      return one(value.get("path"));
    }
    if (value.isArray() && Json.items(value).allMatch(JsonNode::isTextual)) {
      return new VideoLocation(Json.items(value).map(JsonNode::asText).toList(), true);
    }
    if (!value.isValueNode()) {
      throw new IllegalArgumentException(
          "video must be a path or a list of paths, not " + Tables.quoted(value));
    }
    String text = value.asText().strip();
    boolean prefixed = text.startsWith(VideoLocation.LIST_PREFIX);
    if (!prefixed && !(text.endsWith("]") && text.matches("(?s)\\[\\s*[\"\\]].*"))) {
      return VideoLocation.of(text);
    }
    return one(
        Json.tree(text.substring(prefixed ? VideoLocation.LIST_PREFIX.length() : 0))
            .filter(JsonNode::isArray)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a list of images must be a JSON array, not "
                            + Words.quoted(Secrets.removeFromMessage(text)))));
  }
}
