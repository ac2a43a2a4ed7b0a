package io.framemill.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.framemill.UsageException;
import io.framemill.internal.Words;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value of {@code --columns}: text with {@code {column}} or {@code {column:06d}} in it. */
public record Template(String text, List<Hole> holes) {
  private static final Pattern HOLE = Pattern.compile("\\{([^{}:]+)(?::(0[1-9]\\d?d|d|\\.\\df))?}");

  /** A place for a column's value, and Python's format for it, if any. */
  record Hole(int start, int end, String column, @Nullable String format) {}

  public static Template parse(String text) {
    if (HOLE.matcher(text).replaceAll("").matches("(?s).*[{}].*")) {
      throw new UsageException(
          "--columns: "
              + Words.quoted(text)
              + " is no template; write {column}, {column:06d} or {column:.3f}");
    }
    return new Template(
        text,
        HOLE.matcher(text)
            .results()
            .map(
                hole ->
                    new Hole(
                        hole.start(),
                        hole.end(),
                        ColumnRole.normalise(hole.group(1)),
                        hole.group(2)))
            .toList());
  }

  /** Returns the template that is one column's value. */
  public static Template of(String column) {
    return new Template(
        column, List.of(new Hole(0, column.length(), ColumnRole.normalise(column), null)));
  }

  public boolean isEmpty() {
    return text.isEmpty();
  }

  public List<String> columns() {
    return holes.stream().map(Hole::column).toList();
  }

  /**
   * Returns the value for a row; none if a cell that it needs is empty. A template that is one hole
   * gives the cell as it is, nested or not.
   *
   * @throws IllegalArgumentException if a cell does not fit its format
   */
  public Optional<JsonNode> fill(Function<String, JsonNode> cells) {
    StringBuilder filled = new StringBuilder();
    int done = 0;
    for (Hole hole : holes) {
      JsonNode cell = cells.apply(hole.column);
      if (isBlank(cell)) {
        return Optional.empty();
      }
      if (hole.format == null && hole.end - hole.start == text.length()) {
        return Optional.of(cell);
      }
      filled
          .append(text, done, hole.start)
          .append(
              hole.format == null
                  ? textOf(cell)
                  : formatted(hole.column, hole.format, textOf(cell)));
      done = hole.end;
    }
    return Optional.of(TextNode.valueOf(filled + text.substring(done)));
  }

  public static String textOf(JsonNode cell) {
    return cell.isValueNode() ? cell.asText() : cell.toString();
  }

  public static boolean isBlank(JsonNode cell) {
    return cell.isMissingNode()
        || cell.isNull()
        || (cell.isTextual() && cell.asText().isBlank())
        || (cell.isNumber() && Double.isNaN(cell.doubleValue()));
  }

  private static String formatted(String column, String format, String cell) {
    boolean integer = format.endsWith("d");
    if (!cell.matches(integer ? "-?\\d{1,18}(\\.0*)?" : "-?\\d{1,18}(\\.\\d{0,18})?")) {
      throw new IllegalArgumentException(
          "{"
              + column
              + ":"
              + format
              + "} needs "
              + (integer ? "an integer" : "a number")
              + ", not "
              + Words.quoted(cell));
    }
    BigDecimal number = new BigDecimal(cell);
    return String.format(Locale.ROOT, "%" + format, integer ? number.toBigInteger() : number);
  }
}
