package io.framemill.internal.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;

/** The columns that make a row a conversation. */
public final class ChatColumns {
  /** Those that list its turns. */
  public static final List<String> TURNS = List.of("messages", "conversations", "conversation");

  /** Those of a question, and of its answer. */
  public static final List<List<String>> PAIRS =
      List.of(
          List.of("question", "answer"),
          List.of("query", "response"),
          List.of("instruction", "output"));

  private ChatColumns() {}

  static boolean hasTurns(ObjectNode row) {
    return !Collections.disjoint(columns(row), TURNS);
  }

  public static boolean isConversation(ObjectNode row) {
    List<String> columns = columns(row);
    return !Collections.disjoint(columns, TURNS) || PAIRS.stream().anyMatch(columns::containsAll);
  }

  private static List<String> columns(ObjectNode row) {
    return row.properties().stream().map(cell -> ColumnRole.normalise(cell.getKey())).toList();
  }
}
