package io.framemill.internal.export;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The types of the values in the lines of a file. Hugging Face's {@code datasets}, through which
 * trainers read it, takes them from the first lines, and stops at a later one that has others.
 */
final class LineTypes {
  /** This many lines are sure to be among those that it looks at. */
  private static final int FIRST_LINES = 100;

  private final Map<List<String>, Set<String>> typesByPath = new HashMap<>();
  private final Set<Integer> late = new LinkedHashSet<>();
  private int lines;

  /** Takes the next line. */
  void add(ObjectNode line) {
    if (isNew(List.of(), line) && lines >= FIRST_LINES) {
      late.add(lines);
    }
    lines++;
  }

  private boolean isNew(List<String> path, JsonNode value) {
    Set<String> types = typesByPath.computeIfAbsent(path, any -> new HashSet<>());
    boolean isNew =
        types.add(value.isFloatingPointNumber() ? "FRACTION" : value.getNodeType().name());
    if (value.isArray()) {
      List<String> ofItems = below(path, "");
      for (JsonNode item : value) {
        isNew |= isNew(ofItems, item);
      }
    }
    for (Map.Entry<String, JsonNode> cell : value.properties()) {
      isNew |= isNew(below(path, cell.getKey()), cell.getValue());
    }
    return isNew;
  }

  private static List<String> below(List<String> path, String key) {
    return Stream.concat(path.stream(), Stream.of(key)).toList();
  }

  /** Returns the lines' numbers in their order, but first those that bring a new type late. */
  int[] order() {
    return IntStream.concat(
            late.stream().mapToInt(line -> line),
            IntStream.range(0, lines).filter(line -> !late.contains(line)))
        .toArray();
  }

  /** Returns the keys that any line has. */
  Set<String> columns() {
    return typesByPath.keySet().stream().flatMap(path -> path.stream().limit(1)).collect(toSet());
  }

  /**
   * Returns those whose values have types that no one column can hold, such as text and numbers.
   */
  Set<String> mixedColumns() {
    return typesByPath.entrySet().stream()
        .filter(
            path ->
                path.getValue().stream()
                        .filter(type -> !type.equals("NULL"))
                        .map(type -> type.equals("FRACTION") ? "NUMBER" : type)
                        .distinct()
                        .count()
                    > 1)
        .map(path -> path.getKey().get(0))
        .collect(toCollection(TreeSet::new));
  }
}
