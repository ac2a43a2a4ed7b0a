package io.framemill.internal.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.framemill.internal.Json;
import java.util.Optional;
import java.util.regex.Pattern;

/** Cells that hold a list of texts, such as the alternatives for a caption. */
final class TextLists {
  /** A table holds a list as text: as JSON, or with single quotes if Python wrote it. */
  private static final ObjectReader LISTS =
      Json.MAPPER
          .reader()
          .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final Pattern PYTHON_ESCAPE = Pattern.compile("(?<!\\\\)(\\\\(?:\\\\\\\\)*+)x");

  private TextLists() {}

  /** Returns the text itself, or a list's first entry. */
  static Optional<String> first(JsonNode cell) {
    JsonNode value =
        cell.isTextual()
            ? parse(cell.asText())
                .filter(list -> Json.items(list).allMatch(JsonNode::isTextual))
                .orElse(cell)
            : cell;
    while (value.isArray()) {
      value = value.path(0);
    }
    return Template.isBlank(value) ? Optional.empty() : Optional.of(Template.textOf(value));
  }

  /** Returns the list that a text spells, if it does. */
  static Optional<JsonNode> parse(String text) {
    try {
      return text.startsWith("[")
          ? Optional.of(LISTS.readTree(PYTHON_ESCAPE.matcher(text).replaceAll("$1u00")))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      // Such as "[music] a man sings".
      return Optional.empty();
    }
  }
}
