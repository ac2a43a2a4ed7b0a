package io.framemill.internal.annotate;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.columns.ColumnInfo;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Tables;
import io.framemill.internal.table.TextFile;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table of values by row id, and finds each column's type. An empty cell says nothing. */
public final class ImportedTable {
  private static final String ID = "id";
  private static final String AS_TEXT = ":text";

  /** With a leading zero it is a code, and stays text. */
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?((0|[1-9]\\d*)(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?|(?i)true|false");

  private static final Pattern WITH_COMMA = Pattern.compile("[-+]?\\d+,\\d+([eE][-+]?\\d+)?");

  /** The row numbers that pandas writes, under no name or one of its own. */
  private static final Pattern INDEX = Pattern.compile("1|Unnamed: 0|__index_level_0__");

  private record Cell(long line, JsonNode content) {
    boolean isNumber() {
      return content.isNumber()
          || content.isBoolean()
          || NUMBER.matcher(content.asText()).matches();
    }
  }

  private final String file;
  private final Set<String> wanted;
  private final Set<String> texts;

  private final Set<String> names = new LinkedHashSet<>();
  private final Map<String, Map<String, Cell>> columns = new LinkedHashMap<>();

  private ImportedTable(FileInfo file, List<String> wanted) {
    this.file = Locations.scrub(file.location());
    this.wanted = wanted.stream().map(name -> nameOf(name.replace(AS_TEXT, ""))).collect(toSet());
    texts =
        wanted.stream()
            .filter(name -> name.endsWith(AS_TEXT))
            .map(name -> nameOf(name.replace(AS_TEXT, "")))
            .collect(toSet());
  }

  /** Reads the wanted columns of a file, or if none is named, all. */
  public static Import.Given read(
      OpenDataset open,
      FileInfo file,
      @Nullable String charset,
      List<String> wanted,
      Consumer<String> notes)
      throws IOException {
    ImportedTable table = new ImportedTable(file, wanted);
    Tables.read(
        open.dataset.storage(), file, charset, cells -> cells.contains(ID), notes, table::add);
    for (String name : table.wanted) {
      if (!table.names.contains(name)) {
        throw new UsageException(
            "--columns: "
                + table.file
                + " has no column "
                + Words.quoted(name)
                + "; "
                + Words.suggest(name, table.names));
      }
    }
    if (table.columns.isEmpty()) {
      throw new UsageException(
          table.file + " has no value to import; it needs a column id, and others beside it");
    }
    Map<Field, Map<String, Value>> values = new LinkedHashMap<>();
    table.columns.forEach(
        (name, cells) -> {
          Field field =
              Stream.of(ColumnInfo.EDITED_CAPTION, ColumnInfo.DELETED)
                  .filter(own -> own.name().equals(name))
                  .findAny()
                  .or(() -> open.targets.imported(name))
                  .orElseGet(() -> table.fieldOf(name, cells.values()));
          cells.forEach(
              (id, cell) ->
                  values
                      .computeIfAbsent(field, any -> new LinkedHashMap<>())
                      .put(id, table.value(field, cell)));
        });
    return new Import.Given(values, table::unknown);
  }

  /** What stands under {@code caption} is a person's, and so counts before a captioner's. */
  private static String nameOf(String header) {
    String plain = ColumnRole.normalise(header);
    return plain.equals(ColumnInfo.CAPTION.name())
        ? ColumnInfo.EDITED_CAPTION.name()
        : List.of(ID, ColumnInfo.EDITED_CAPTION.name(), ColumnInfo.DELETED.name()).contains(plain)
            ? plain
            : header.strip().replaceAll("\\s+", "_");
  }

  private void add(long line, ObjectNode row) {
    Map<String, JsonNode> cells = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> cell : row.properties()) {
      if (!INDEX.matcher(cell.getKey()).matches()
          && cells.put(nameOf(cell.getKey()), cell.getValue()) != null) {
        throw TextFile.error(
            file, line, "two columns come to the name " + nameOf(cell.getKey()) + "; keep one");
      }
    }
    JsonNode id = cells.remove(ID);
    if (id == null || isEmpty(id)) {
      throw TextFile.error(
          file, line, "a row needs an id, such as 'a.mp4#c0v0p0', in a column of that name");
    }
    names.addAll(cells.keySet());
    cells.forEach(
        (name, content) -> {
          if ((wanted.isEmpty() || wanted.contains(name)) && !isEmpty(content)) {
            Cell earlier =
                columns
                    .computeIfAbsent(name, any -> new LinkedHashMap<>())
                    .putIfAbsent(id.asText(), new Cell(line, content));
            if (earlier != null && !earlier.content.equals(content)) {
              throw TextFile.error(
                  file,
                  line,
                  "%s has another %s in line %s; keep one"
                      .formatted(Words.quoted(id.asText()), name, earlier.line));
            }
          }
        });
  }

  private static boolean isEmpty(JsonNode cell) {
    return cell.isNull()
        || (cell.isValueNode() && (cell.asText().isBlank() || cell.asText().matches("NaN|nan")));
  }

  private Field fieldOf(String name, Collection<Cell> cells) {
    JsonNode first = cells.iterator().next().content;
    // A few slips among numbers are refused by their lines, and do not make text of them all.
    long numbers =
        cells.stream()
            .filter(cell -> cell.isNumber() || WITH_COMMA.matcher(cell.content.asText()).matches())
            .count();
    boolean listsTexts = cells.stream().anyMatch(cell -> cell.content.path(0).isTextual());
    Field.Type type =
        first.isArray()
            ? (listsTexts ? Field.Type.TEXTS : Field.Type.NUMBERS)
            : 2 * numbers > cells.size() && !texts.contains(name)
                ? Field.Type.NUMBER
                : Field.Type.TEXT;
    try {
      return new Field(name, type);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "%s: the name %s must be of English letters, digits, hyphens and underscores; rename that column, or name the ones to import with --columns"
              .formatted(file, Words.quoted(name)));
    }
  }

  private Value value(Field field, Cell cell) {
    String name = field.name();
    return switch (field.type()) {
      case NUMBER -> new Value.Scalar(name, number(name, cell));
      case NUMBERS ->
          new Value.Numbers(name, items(name, cell).map(item -> number(name, item)).toList());
      case TEXTS -> new Value.Texts(name, items(name, cell).map(item -> text(name, item)).toList());
      default -> new Value.Text(name, text(name, cell));
    };
  }

  private double number(String name, Cell cell) {
    String text = cell.content.asText().toLowerCase(Locale.ROOT);
    double number =
        !cell.isNumber()
            ? Double.NaN
            : text.equals("true")
                ? 1
                : text.equals("false")
                    ? 0
                    : cell.content.isNumber() ? cell.content.asDouble() : Double.parseDouble(text);
    if (!Double.isFinite(number)) {
      throw misfit(name, cell, "a finite number with a decimal point, true or false");
    }
    return number;
  }

  private String text(String name, Cell cell) {
    if (cell.content.isContainerNode() || cell.content.isBinary()) {
      throw misfit(name, cell, "a text");
    }
    return cell.content.asText().replace("\r\n", "\n");
  }

  private Stream<Cell> items(String name, Cell cell) {
    if (!cell.content.isArray()) {
      throw misfit(name, cell, "a list");
    }
    return Json.items(cell.content).map(item -> new Cell(cell.line, item));
  }

  private UsageException misfit(String name, Cell cell, String kind) {
    return TextFile.error(
        file,
        cell.line,
        "%s must be %s, not %s; correct it, leave it empty, or choose with --columns=NAME,NAME:text"
            .formatted(
                name,
                kind,
                cell.content.isTextual()
                    ? Words.quoted(cell.content.asText())
                    : Tables.quoted(cell.content)));
  }

  private UsageException unknown(String id) {
    long line =
        columns.values().stream()
            .flatMap(cells -> Stream.ofNullable(cells.get(id)))
            .findFirst()
            .orElseThrow()
            .line;
    return TextFile.error(
        file,
        line,
        "the dataset has no clip "
            + Words.quoted(id)
            + "; use the id of a clip's first row, such as 'a.mp4#c0v0p0'");
  }
}
