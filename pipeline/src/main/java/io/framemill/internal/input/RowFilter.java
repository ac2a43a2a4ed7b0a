package io.framemill.internal.input;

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
final class RowFilter {
  /** A word, or a name in quotes after a dot or a bracket. */
  private static final Pattern NAME = Pattern.compile("[.\\[]\"([^\"]+)\"|([A-Za-z_]\\w*)");

  private static final String KEYED = "to_entries[] | .value + {video: .key}";

  private final String text;
  private final JsonQuery query;
  private final Scope scope = Scope.newEmptyScope();

  /**
   * Compiles a filter.
   *
   * @throws UsageException if it is none
   */
  RowFilter(String text) {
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
  }

  /** Returns the columns that it may read, by which a table's header can be told. */
  Set<String> columns() {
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
  List<ObjectNode> apply(JsonNode value) {
    List<JsonNode> results = new ArrayList<>();
    try {
      query.apply(scope, value, results::add);
    } catch (JsonQueryException | RuntimeException e) {
      throw new IllegalArgumentException(e.getMessage() + advice(), e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("it calls itself without end", e);
    }
    return results.stream().map(Tables::row).toList();
  }

  private String advice() {
    return text.matches("(?s)\\s*(\\.\\[]|map\\().*")
        ? "; the filter is given the rows of a table or an array one by one, so leave out the"
            + " loop over them"
        : "; mend the filter, or pass such rows over with select(...)";
  }

  /** Returns a filter that would bring out the rows which are nested in an object, if any are. */
  static Optional<String> suggestFor(ObjectNode nested) {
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
