package io.framemill.internal.input;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queries of the URLs that a manifest row has fetched. They may grant access. */
record Secrets(Set<String> queries) {
  private static final Pattern SIGNED =
      Pattern.compile(
          "(?i)[?&][\\w-]{0,40}(sig|signature|token|key|credential|auth|secret|password)=");

  static Secrets of(Stream<@Nullable String> locations) {
    return new Secrets(
        locations
            .filter(Objects::nonNull)
            .filter(location -> Locations.isHttp(location) && location.contains("?"))
            .map(url -> url.substring(url.indexOf('?') + 1))
            .filter(query -> !query.isEmpty())
            .collect(toSet()));
  }

  static boolean looksSigned(String text) {
    return text.contains("?") && SIGNED.matcher(text).find();
  }

  /** Cuts a text off before its first query if any looks signed, in a URL or not. */
  static String removeSigned(String text) {
    return Locations.scrub(looksSigned(text) ? text.substring(0, text.indexOf('?')) : text);
  }

  /** Quotes a row or a cell for a message. */
  static String quoted(JsonNode value) {
    return Words.quoted(removeSigned(value.toString()));
  }

  /** Returns a copy of a row that is fit to keep. A link to a video's page, say, stays whole. */
  JsonNode removeFrom(JsonNode value) {
    if (EmbeddedVideo.standsIn(value)) {
      return NullNode.getInstance();
    }
    if (value instanceof ObjectNode object) {
      ObjectNode copy = Json.object();
      object.properties().forEach(field -> copy.set(field.getKey(), removeFrom(field.getValue())));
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
    for (String query : text.contains("?") ? queries : Set.<String>of()) {
      text = text.replace("?" + query, "");
    }
    boolean hasPassword = Locations.isHttp(text) && text.matches("(?s)[^/]*//[^/]*@.*");
    return looksSigned(text) || hasPassword ? Locations.scrub(text) : text;
  }
}
