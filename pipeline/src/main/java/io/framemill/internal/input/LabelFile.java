package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The file of {@code --labelMap}, in any of its forms. */
final class LabelFile {
  // The names that the two columns of a table go by, best first.
  private static final List<String> NUMBER_COLUMNS =
      List.of("id", "(class|label|category)_(id|index|idx)", "index|idx|number", ".*_id");
  private static final List<String> NAME_COLUMNS =
      List.of("name", "(class|label|category|display)_name", "label|class|key", ".*_name|category");

  private static final Pattern NUMBERED =
      Pattern.compile("\"?(\\d{1,18})\"?(?:\\h*+[,;|:]|\\h)\\h*+(\"?)(.*?[^,;|])\\2[,;|]*$");

  private final TextFile file;
  private final List<TextFile.Line> lines = new ArrayList<>();

  LabelFile(TextFile file) throws IOException {
    this.file = file;
    try (TextFile.Lines text = file.lines()) {
      for (TextFile.Line line = text.next(); line != null; line = text.next()) {
        lines.add(line);
      }
    }
  }

  /** Returns the classes of a JSON object; empty if the file is no JSON. */
  Optional<Map<String, Long>> asJson() throws IOException {
    if (lines.isEmpty()
        || !(lines.get(0).text().startsWith("{")
            || Locations.extension(file.name()).equals("json"))) {
      return Optional.empty();
    }
    Map<String, Long> numbers = new LinkedHashMap<>();
    JsonTable.read(
        file,
        (line, value) -> {
          for (Map.Entry<String, JsonNode> label :
              TextFile.atLine(file.name(), line, () -> Tables.row(value)).properties()) {
            numbers.put(
                label.getKey(),
                number(line, label.getValue(), "goes from name to number, as in {\"surfing\": 9}"));
          }
        });
    return Optional.of(numbers);
  }

  /** Returns the classes of a table with a column of numbers and one of names; else empty. */
  Optional<Map<String, Long>> asTable() throws IOException {
    Map<String, Long> numbers = new LinkedHashMap<>();
    boolean isTable =
        DelimitedTable.readIfHeaded(
            file,
            cells ->
                best(NUMBER_COLUMNS, cells).isPresent() && best(NAME_COLUMNS, cells).isPresent(),
            (line, row) -> {
              List<String> columns = row.properties().stream().map(Map.Entry::getKey).toList();
              String ofNumbers = best(NUMBER_COLUMNS, columns).orElseThrow();
              String ofNames = best(NAME_COLUMNS, columns).orElseThrow();
              if (numbers.isEmpty()) {
                file.note(
                    "its numbers are in %s, and its names in %s"
                        .formatted(Words.quoted(ofNumbers), Words.quoted(ofNames)));
              }
              put(
                  numbers,
                  line,
                  row.path(ofNames).asText(),
                  number(line, row.path(ofNumbers), "needs a whole number for each name"));
            });
    return isTable ? Optional.of(numbers) : Optional.empty();
  }

  private static Optional<String> best(List<String> patterns, Collection<String> columns) {
    return patterns.stream()
        .flatMap(
            pattern -> columns.stream().filter(name -> ColumnRole.normalise(name).matches(pattern)))
        .findFirst();
  }

  boolean hasNumberedLines() {
    return lines.stream().map(TextFile.Line::text).allMatch(NUMBERED.asMatchPredicate());
  }

  boolean hasLine(String text) {
    return lines.stream().map(TextFile.Line::text).anyMatch(text::equals);
  }

  /** Returns each line as a number and a name. */
  Map<String, Long> asNumberedLines() {
    Map<String, Long> numbers = new LinkedHashMap<>();
    for (TextFile.Line line : lines) {
      MatchResult parts = NUMBERED.matcher(line.text()).results().findFirst().orElseThrow();
      put(numbers, line.number(), parts.group(3), Long.parseLong(parts.group(1)));
    }
    return numbers;
  }

  /** Returns each line as a name, numbered from 0. */
  Map<String, Long> asNames() {
    Map<String, Long> numbers = new LinkedHashMap<>();
    lines.forEach(line -> put(numbers, line.number(), line.text(), numbers.size()));
    return numbers;
  }

  private long number(long line, JsonNode cell, String rule) {
    return LabelMap.integer(cell.asText())
        .orElseThrow(
            () ->
                file.error(
                    line, "a label map " + rule + ", but has " + Words.quoted(cell.toString())));
  }

  private void put(Map<String, Long> numbers, long line, String name, long index) {
    if (name.isEmpty()) {
      throw file.error(line, "this class has no name; fill it in");
    }
    if (numbers.putIfAbsent(name, index) != null) {
      throw file.error(line, Words.quoted(name) + " stands twice; keep one");
    }
  }
}
