package io.framemill.internal.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.framemill.internal.Json;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as Python prints them, which is how pandas writes lists and dicts into a table. */
final class PythonLiteral {
  private static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .withFeatures(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** A text in either quotes, or something outside one that JSON spells otherwise. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|None|nan|True|False|[()]");

  private static final Map<String, String> WORDS =
      Map.of("None", "null", "nan", "null", "True", "true", "False", "false", "(", "[", ")", "]");
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|U00(0\\p{XDigit}{5}|10\\p{XDigit}{4})|.)");

  private PythonLiteral() {}

  /** Returns the value that a text spells in Python or in JSON, if it does. */
  static Optional<JsonNode> parse(String text) {
    String json =
        TOKEN
            .matcher(text)
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        WORDS.getOrDefault(token.group(), withJsonEscapes(token.group()))));
    try {
      return Optional.of(READER.readTree(json)).filter(value -> !value.isMissingNode());
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static String withJsonEscapes(String quoted) {
    return ESCAPE.matcher(quoted).replaceAll(escape -> Matcher.quoteReplacement(inJson(escape)));
  }

  private static String inJson(MatchResult escape) {
    if (escape.group(1) != null) {
      return "\\u00" + escape.group(1);
    }
    return escape.group(2) == null
        ? escape.group()
        : Character.toString(Integer.parseInt(escape.group(2), 16));
  }
}
