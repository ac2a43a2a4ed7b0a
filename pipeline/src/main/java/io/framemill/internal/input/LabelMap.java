package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The class numbers of {@code --labelMap}. */
public record LabelMap(Map<String, Long> numbers) {
  public static final LabelMap NONE = new LabelMap(Map.of());

  private static final Pattern INTEGER = Pattern.compile("(-?\\d{1,18})(\\.0*)?");

  /** Reads the file of the flag; without the flag, the map is empty. */
  public static LabelMap read(InputSpec input, Consumer<String> notes) throws IOException {
    if (input.labelMap() == null) {
      return NONE;
    }
    TextFile file = input.text("--labelMap", input.labelMap(), notes);
    Map<String, Long> numbers = new LinkedHashMap<>();
    try (TextFile.Lines lines = file.lines()) {
      TextFile.Line line = lines.next();
      if (line != null
          && (line.text().startsWith("{")
              || Locations.extension(input.labelMap()).equals("json"))) {
        JsonTable.read(file, (at, row) -> readObject(file, at, row, numbers));
        line = null;
      }
      for (; line != null; line = lines.next()) {
        if (numbers.putIfAbsent(line.text(), (long) numbers.size()) != null) {
          throw file.error(line.number(), Words.quoted(line.text()) + " stands twice; keep one");
        }
      }
    }
    if (numbers.isEmpty()) {
      throw new UsageException("--labelMap: " + file.name() + " names no class");
    }
    return new LabelMap(numbers);
  }

  private static void readObject(
      TextFile file, long line, ObjectNode row, Map<String, Long> numbers) {
    for (Map.Entry<String, JsonNode> label : row.properties()) {
      numbers.put(
          label.getKey(),
          integer(label.getValue().asText())
              .orElseThrow(
                  () ->
                      file.error(
                          line,
                          "a label map goes from name to number, as in {\"surfing\": 9}, but has "
                              + Words.quoted(label.getValue().toString()))));
    }
  }

  private static Optional<Long> integer(String text) {
    Matcher integer = INTEGER.matcher(text);
    return integer.matches() ? Optional.of(Long.valueOf(integer.group(1))) : Optional.empty();
  }

  /**
   * Returns a label's number: by the map if there is one, else the label itself if it is a number.
   *
   * @throws IllegalArgumentException if there is a map, and the label is not in it
   */
  Optional<Long> numberOf(String label) {
    if (numbers.isEmpty()) {
      return integer(label);
    }
    Long number = numbers.getOrDefault(label, numbers.get(label.replace("[", "").replace("]", "")));
    if (number == null) {
      throw new IllegalArgumentException(
          "the label "
              + Words.quoted(label)
              + " is not in --labelMap; "
              + Words.suggest(label, numbers.keySet()));
    }
    return Optional.of(number);
  }
}
