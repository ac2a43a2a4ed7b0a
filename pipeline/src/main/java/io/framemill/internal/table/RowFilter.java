package io.framemill.internal.table;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** The filter of {@code --jq}, which makes none, one or many rows of each value of a manifest. */
public final class RowFilter {
  /**
   * A key as a filter reads it: {@code ."a b"}, {@code .["a b"]}, {@code .a} or <code>{a}</code>.
   */
  private static final Pattern NAME =
      Pattern.compile("(?<!\")\\.\\[?\"([^\"]+)\"|(?:\\.|[{,]\\s*(?=\\w+\\s*[,}]))([A-Za-z_]\\w*)");

  private static final String KEYED = "to_entries[] | .value + {video: .key}";

  private final String text;
  private final JsonQuery query;
  private final Scope scope = Scope.newEmptyScope();
  private String firstValue = "";
  private long values;
  private long fruitless;
  private long rows;

  /**
   * Compiles a filter.
   *
   * @throws UsageException if it is none
   */
  public RowFilter(String text) {
    this.text = text;
    try {
      query = JsonQuery.compile(text, Versions.JQ_1_6);
    } catch (JsonQueryException e) {
      String cause = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
      throw new UsageException(
          "--jq: %s is no filter of jq 1.6: %s"
              .formatted(Words.quoted(text), cause.lines().findFirst().orElse("")));
    }
    BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, scope);
    scope.addFunction(
        "fromjson",
        0,
        (at, arguments, in, path, output, version) -> output.emit(fromJson(in), null));
  }

  /** Unlike jq's own, it also reads the lists that Python has written into a table. */
  private static JsonNode fromJson(JsonNode text) throws JsonQueryException {
    return Optional.of(text)
        .filter(JsonNode::isTextual)
        .flatMap(cell -> PythonLiteral.parse(cell.asText()))
        .orElseThrow(
            () ->
                new JsonQueryException(
                    "fromjson needs a text in JSON or Python, not " + Tables.quoted(text)));
  }

  /** Returns the columns that it may read, by which a table's header can be told. */
  public Set<String> columns() {
    return NAME.matcher(text)
        .results()
        .map(name -> ColumnRole.normalise(requireNonNullElse(name.group(1), name.group(2))))
        .collect(toSet());
  }

  /**
   * Returns the rows that it makes of a value.
   *
   * @throws IllegalArgumentException if it fails, or makes something else
   */
  public List<ObjectNode> apply(JsonNode value) {
    if (values++ == 0) {
      firstValue = Tables.quoted(value);
    }
    List<JsonNode> results = new ArrayList<>();
    try {
      query.apply(scope, value, results::add);
    } catch (JsonQueryException | RuntimeException e) {
      throw new IllegalArgumentException(e.getMessage() + advice(), e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("it calls itself without end", e);
    }
    rows += results.size();
    fruitless += results.isEmpty() ? 1 : 0;
    return results.stream().map(Tables::row).toList();
  }

  /** Returns how many values it has been given. */
  public long values() {
    return values;
  }

  /**
   * Returns what it has made of an input.
   *
   * @throws UsageException if that is nothing
   */
  public String summary(String input) {
    String made = "--jq made " + Words.count(rows, "row") + " of " + Words.count(values, "row");
    if (rows == 0 && values > 0) {
      throw new UsageException(
          "%s: %s; check its names and values against the first row, %s"
              .formatted(input, made, firstValue));
    }
    return made + (fruitless == 0 ? "" : ", of which " + fruitless + " gave none");
  }

  private String advice() {
    return text.matches("(?s)\\s*(\\.\\[]|map\\().*")
        ? "; the filter is given the rows of a table or an array one by one, so leave out the"
            + " loop over them"
        : "; mend the filter, or pass such rows over with select(...)";
  }

  /** Returns a filter that would bring out what is nested in an object, if anything is. */
  public static Optional<String> suggestFor(ObjectNode nested) {
    if (ChatColumns.hasTurns(nested)) {
      return nested.findValues(ColumnRole.VIDEO.key()).stream()
          .filter(JsonNode::isTextual)
          .findFirst()
          .map(video -> ". + {videos: [.. | objects | .video | strings]}");
    }
    Optional<String> inOneKey =
        nested.properties().stream()
            .filter(key -> key.getKey().matches("[A-Za-z_]\\w*") && holdsRows(key.getValue()))
            .max(comparingInt(key -> key.getValue().size()))
            .map(key -> "." + key.getKey() + (key.getValue().isArray() ? "[]" : " | " + KEYED));
    if (inOneKey.isPresent()) {
      return inOneKey;
    }
    if (holdsRows(nested)) {
      return Optional.of(KEYED);
    }
    return all(nested, JsonNode::isArray)
        ? Optional.of("to_entries[] | {video: .key, caption: .value}")
        : Optional.empty();
  }

  private static boolean holdsRows(JsonNode container) {
    return all(container, JsonNode::isObject);
  }

  private static boolean all(JsonNode container, Predicate<JsonNode> test) {
    return !container.isEmpty() && Json.items(container).allMatch(test);
  }
}
