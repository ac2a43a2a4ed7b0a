package io.framemill.internal.row;

import java.util.LinkedHashMap;
import java.util.Map;

/** How a column is laid out. Each format spells these few types in its own way. */
public sealed interface ColumnType {
  /** A single value. */
  enum Plain implements ColumnType {
    TEXT,
    INT,
    LONG,
    DOUBLE,
    BYTES
  }

  /** Any number of values of one type. */
  record ListOf(ColumnType element) implements ColumnType {}

  /** These members, by name and in this order. */
  record Struct(Map<String, ColumnType> members) implements ColumnType {
    @SafeVarargs
    static Struct of(Map.Entry<String, ColumnType>... members) {
      Map<String, ColumnType> inOrder = new LinkedHashMap<>();
      for (Map.Entry<String, ColumnType> member : members) {
        inOrder.put(member.getKey(), member.getValue());
      }
      return new Struct(inOrder);
    }
  }
}
