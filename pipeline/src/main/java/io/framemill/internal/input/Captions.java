package io.framemill.internal.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.framemill.internal.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** A caption as manifests give it: one text, or a list of alternatives. */
final class Captions {
  /** A table holds a list as text: as JSON, or with single quotes if Python wrote it. */
  private static final ObjectReader LISTS =
      Json.MAPPER
          .reader()
          .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final Pattern PYTHON_ESCAPE = Pattern.compile("(?<!\\\\)(\\\\(?:\\\\\\\\)*+)x");

  private Captions() {}

  /** Returns the text itself, or a list's first entry. */
  static Optional<String> first(JsonNode cell) {
    JsonNode value = cell.isTextual() ? listIn(cell.asText()).orElse(cell) : cell;
    while (value.isArray()) {
      value = value.path(0);
    }
    return Template.isBlank(value) ? Optional.empty() : Optional.of(Template.textOf(value));
  }

  private static Optional<JsonNode> listIn(String text) {
    try {
      return text.startsWith("[")
          ? Optional.of(LISTS.readTree(PYTHON_ESCAPE.matcher(text).replaceAll("$1u00")))
              .filter(
                  list ->
                      StreamSupport.stream(list.spliterator(), false).allMatch(JsonNode::isTextual))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      // Such as "[music] a man sings".
      return Optional.empty();
    }
  }
}
