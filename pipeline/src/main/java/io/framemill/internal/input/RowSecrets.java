package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.storage.Locations;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that a manifest row has fetched. Their queries may grant access under any name, and
 * may stand in cells of their own.
 *
 * @param queries each once, since the images of a list often share theirs
 */
record RowSecrets(List<String> fetched, List<String> queries) {
  static RowSecrets of(Stream<@Nullable String> locations) {
    List<String> fetched =
        locations
            .filter(Objects::nonNull)
            .filter(url -> Locations.query(url).length() > 1)
            .toList();
    return new RowSecrets(
        fetched,
        fetched.stream().map(url -> Locations.query(url).substring(1)).distinct().toList());
  }

  /** Returns a copy of a row that is fit to keep. A link to a video's page, say, stays whole. */
  JsonNode removeFrom(JsonNode value) {
    if (EmbeddedVideo.standsIn(value)) {
      return NullNode.getInstance();
    }
    if (value instanceof ObjectNode object) {
      ObjectNode copy = Json.object();
      object
          .properties()
          .forEach(
              cell -> copy.set(Secrets.removeFrom(cell.getKey()), removeFrom(cell.getValue())));
      return copy;
    }
    if (value instanceof ArrayNode array) {
      ArrayNode copy = array.arrayNode();
      array.forEach(item -> copy.add(removeFrom(item)));
      return copy;
    }
    return value.isTextual() ? TextNode.valueOf(removeFrom(value.asText())) : value;
  }

  private String removeFrom(String cell) {
    String text = queries.contains(cell) ? "" : cell;
    for (String query : text.contains("?") ? queries : List.<String>of()) {
      text = text.replace("?" + query, "");
    }
    return Secrets.removeFrom(text);
  }

  /** Returns an id that is fit to keep. One that is an address still says which video it means. */
  String removeFromId(String id) {
    return fetched.contains(id) ? Locations.scrub(id) : removeFrom(id);
  }
}
