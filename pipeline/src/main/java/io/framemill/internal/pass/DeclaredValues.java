package io.framemill.internal.pass;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Extractor;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.util.List;

/** Holds an extractor's answer to its fields, since a shard has room for no other. */
final class DeclaredValues {
  private DeclaredValues() {}

  /** Returns the values in the order of their fields. */
  static List<Value> check(PluginInstance<Extractor<?>> plugin, List<Value> values)
      throws VideoException {
    List<Field> declared = plugin.instance().fields();
    List<Field> given = values.stream().map(Field::of).toList();
    if (given.size() != declared.size() || !given.containsAll(declared)) {
      throw plugin.blame("declared " + spelled(declared) + ", but gave " + spelled(given));
    }
    for (Value value : values) {
      List<Double> numbers =
          value instanceof Value.Numbers many
              ? many.numbers()
              : value instanceof Value.Scalar one ? List.of(one.number()) : List.of();
      for (double number : numbers) {
        if (!Double.isFinite(number)) {
          throw plugin.blame("gave " + number);
        }
      }
    }
    return declared.stream().map(field -> values.get(given.indexOf(field))).toList();
  }

  private static String spelled(List<Field> fields) {
    return fields.stream()
        .map(field -> field.name() + " (" + Words.of(field.type()) + ")")
        .collect(joining(", ", "[", "]"));
  }
}
