package io.framemill.internal.trainers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Services;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * A program that trains a language model on exported conversations. To add one, implement this and
 * annotate it with {@code @AutoService}.
 */
public interface ChatTrainer {
  SortedMap<String, ChatTrainer> BY_NAME = Services.byName(ChatTrainer.class, ChatTrainer::name);

  /** Returns its value of {@code --for}. */
  String name();

  /** Adds to a line what it reads of that row's times and sizes. One file serves all trainers. */
  default void addSettings(ChatSet.Item row, ObjectNode line) {}

  /** Returns, by name, the files that have it take the frames as they are, as far as it can. */
  Map<String, String> configs(ChatSet rows);

  /** Returns what it will still do to the rows, each as the rest of a sentence about it. */
  Stream<String> misfits(ChatSet rows);
}
