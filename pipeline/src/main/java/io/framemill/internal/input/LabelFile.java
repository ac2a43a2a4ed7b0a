package io.framemill.internal.input;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.DelimitedTable;
import io.framemill.internal.table.JsonTable;
import io.framemill.internal.table.PassedOver;
import io.framemill.internal.table.PathList;
import io.framemill.internal.table.Tables;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The file of {@code --labelMap}, in any of its forms. */
public final class LabelFile {
  // The names that the two columns of a table go by, best first.
  private static final List<String> NUMBER_COLUMNS =
      List.of("id", "(class|label|category)_(id|index|idx)", "index|idx|number", ".*_id");
  private static final List<String> NAME_COLUMNS =
      List.of("name", "(class|label|category|display)_name", "label|class|key", ".*_name|category");

  private static final Pattern NUMBERED =
      Pattern.compile("\"?(\\d{1,18})\"?(?:\\h*+[,;|:]|\\h)\\h*+(\"?)(.*?[^,;|])\\2[,;|]*$");

  /** A comment, a fence of Markdown, or a spreadsheet's hint or empty row. */
  private static final Pattern NO_CLASS = Pattern.compile("#|//|```|sep=.$|[\",;]+$");

  private static final Pattern HEADER =
      Pattern.compile(
          "((class|label|category|action|display)_?)?(names?|labels?)|class(es)?|categor(y|ies)");

  private static final String IF_WHOLE_NAMES =
      "if the numbers are part of the names, write the map in JSON, as in {\"100 metres\": 0}";

  private final TextFile file;
  private final List<TextFile.Line> everyLine = new ArrayList<>();
  private final List<TextFile.Line> lines = new ArrayList<>();

  public LabelFile(InputSpec input, String location, Consumer<String> notes) throws IOException {
    file = input.text("--labelMap", location, notes);
    try (TextFile.Lines text = file.lines()) {
      for (TextFile.Line line = text.next(); line != null; line = text.next()) {
        everyLine.add(line);
      }
    }
    boolean isTable = Locations.extension(file.name()).matches("[ct]sv");
    everyLine.stream()
        .filter(line -> !NO_CLASS.matcher(line.text()).lookingAt())
        .map(
            line ->
                isTable ? new TextFile.Line(line.number(), PathList.onlyCell(line.text())) : line)
        .forEach(lines::add);
    // Where every line starts as a comment does, they are hashtags.
    if (lines.isEmpty()) {
      lines.addAll(everyLine);
    } else if (hasTitle()) {
      lines.subList(0, 2).clear();
    } else if (startsWithHeader()) {
      lines.remove(0);
    }
  }

  /** Returns whether the first line stands apart from a header. */
  private boolean hasTitle() {
    return lines.size() > 2
        && lines.get(1).number() > lines.get(0).number() + 1
        && isHeader(lines.get(1).text());
  }

  private static boolean isHeader(String line) {
    return HEADER.matcher(ColumnRole.normalise(line.replaceAll("[\",;]", ""))).matches();
  }

  private boolean startsWithHeader() {
    String first = lines.get(0).text();
    List<String> rest = lines.stream().skip(1).map(TextFile.Line::text).toList();
    if (rest.isEmpty()) {
      return false;
    }
    // pandas calls a column that has no name 0.
    return isHeader(first)
        || (first.equals("0")
            && Locations.extension(file.name()).equals("csv")
            && rest.stream().noneMatch(PathList::isLabel))
        || (first.matches(".*[,;|\t].*")
            && !NUMBERED.matcher(first).matches()
            && rest.stream().allMatch(NUMBERED.asMatchPredicate()));
  }

  public TextFile text() {
    return file;
  }

  public List<TextFile.Line> everyLine() {
    return everyLine;
  }

  /** Returns those that are neither comments nor a header. */
  public List<TextFile.Line> lines() {
    return lines;
  }

  /** Tells the user of the lines that are no classes. */
  void tellOfOtherLines() {
    PassedOver others = new PassedOver(file::note, "header or comment line", "");
    Set<Long> classes = lines.stream().map(TextFile.Line::number).collect(toSet());
    everyLine.stream()
        .filter(line -> !classes.contains(line.number()))
        .forEach(line -> others.add(line.number(), line::text));
    others.tell();
  }

  /** Returns the classes of a JSON object; empty if the file is no JSON. */
  Optional<Map<String, Long>> asJson() throws IOException {
    if (everyLine.isEmpty()
        || !(everyLine.get(0).text().startsWith("{")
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

  public boolean hasNumberedLines() {
    return lines.stream().map(TextFile.Line::text).allMatch(NUMBERED.asMatchPredicate());
  }

  /** Returns each line as a number and a name. The user is told, since "100 metres" is one name. */
  Map<String, Long> asNumberedLines() {
    Map<String, Long> numbers = new LinkedHashMap<>();
    for (TextFile.Line line : lines) {
      MatchResult parts = NUMBERED.matcher(line.text()).results().findFirst().orElseThrow();
      String name = parts.group(3);
      if (numbers.isEmpty()) {
        file.note(
            "its lines are numbered, so %s is class %s; %s"
                .formatted(Words.quoted(name), parts.group(1), IF_WHOLE_NAMES));
      }
      if (numbers.putIfAbsent(name, Long.valueOf(parts.group(1))) != null) {
        throw file.error(
            line.number(), Words.quoted(name) + " stands twice; keep one, or " + IF_WHOLE_NAMES);
      }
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
