package io.framemill.internal.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** JSON and JSONL: one array of rows, or rows one after another, whatever the extension says. */
public final class JsonTable {
  // Python writes NaN for a missing number. Decimals are kept as they are spelled.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(Json.MAPPER.getFactory().copy())
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonTable() {}

  public static void read(TextFile file, Tables.Values rows) throws IOException {
    try (BoundedReader text = file.open();
        JsonParser parser = MAPPER.createParser(text)) {
      long line = 1;
      try {
        boolean inArray = parser.nextToken() == JsonToken.START_ARRAY;
        JsonToken token = inArray ? parser.nextToken() : parser.currentToken();
        for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken()) {
          line = parser.currentTokenLocation().getLineNr();
          text.startRecord(line);
          rows.accept(line, MAPPER.readTree(parser));
        }
        if (inArray && parser.nextToken() != null) {
          throw file.error(
              parser.currentTokenLocation().getLineNr(),
              "more follows the array of rows; write each row as an object, such as {\"video\":"
                  + " ...}");
        }
      } catch (JsonProcessingException e) {
        long at = e.getLocation() == null ? line : Math.max(line, e.getLocation().getLineNr());
        throw file.error(
            at,
            "this is not valid JSON: "
                + e.getOriginalMessage()
                    .replaceAll("(?s)\\s*\\(?(start marker|for \\w+ starting) at.*", ""));
      } catch (NumberFormatException e) {
        throw file.error(line, "a number here is out of range");
      }
    }
  }

  /** Reads a file that is one value; several are a list. */
  public static JsonNode readValue(TextFile file) throws IOException {
    ArrayNode values = MAPPER.createArrayNode();
    read(file, (line, value) -> values.add(value));
    return file.text().startsWith("[") || values.size() != 1 ? values : values.get(0);
  }

  /** Reads a file that is one object. */
  public static ObjectNode readObject(TextFile file) throws IOException {
    List<JsonNode> values = new ArrayList<>();
    read(file, (line, value) -> values.add(value));
    if (values.size() > 1 || !values.stream().allMatch(JsonNode::isObject)) {
      throw file.error(1, "this must be one object, such as {\"caption\": \"a dog\"}");
    }
    return values.isEmpty() ? Json.object() : (ObjectNode) values.get(0);
  }
}
