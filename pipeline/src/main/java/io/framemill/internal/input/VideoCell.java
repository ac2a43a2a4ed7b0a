package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import java.util.List;
import java.util.Set;

/** The videos that a cell of a manifest names, as it spells them. */
final class VideoCell {
  /** Each of a row's videos keeps the whole row, so a file's list of all videos must not be one. */
  private static final int MAX_VIDEOS = 1000;

  /** How Hugging Face stores a file. */
  private static final Set<String> FILE_KEYS = Set.of("path", "bytes");

  private VideoCell() {}

  /**
   * Reads a cell. A list in it is the images of one video, unless it has only video files.
   *
   * @param several whether any list is one of videos
   * @throws IllegalArgumentException if it holds anything else
   */
  static List<VideoLocation> read(JsonNode cell, boolean several) {
    JsonNode list = cell.isTextual() ? TextLists.parse(cell.asText().strip()).orElse(cell) : cell;
    boolean ofFiles =
        !list.isEmpty()
            && Json.items(list)
                .allMatch(item -> item.isTextual() && VideoLocation.isVideoName(item.asText()));
    if (!list.isArray() || !(several || ofFiles)) {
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

  private static boolean isRow(JsonNode item) {
    return item.properties().stream().anyMatch(key -> !FILE_KEYS.contains(key.getKey()));
  }

  private static VideoLocation one(JsonNode value) {
    if (value.isObject() && value.hasNonNull("path")) {
      return one(value.get("path"));
    }
    if (value.isArray() && Json.items(value).allMatch(JsonNode::isTextual)) {
      return new VideoLocation(Json.items(value).map(JsonNode::asText).toList(), true);
    }
    if (!value.isValueNode() || value.isBinary()) {
      throw new IllegalArgumentException(
          "video must be a path or a list of paths, not "
              + Words.quoted(Secrets.removeSigned(value.toString())));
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
                            + Words.quoted(Secrets.removeSigned(text)))));
  }
}
