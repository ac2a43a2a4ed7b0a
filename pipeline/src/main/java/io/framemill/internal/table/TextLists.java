package io.framemill.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import java.util.Optional;

/** Cells that hold a list of texts, such as the alternatives for a caption. */
public final class TextLists {
  private TextLists() {}

  /** Returns the text itself, or a list's first entry. */
  public static Optional<String> first(JsonNode cell) {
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

  /** Returns the list that a text spells, as a table holds it. "[music] a man sings" is none. */
  public static Optional<JsonNode> parse(String text) {
    return text.startsWith("[") ? PythonLiteral.parse(text) : Optional.empty();
  }
}
