package io.framemill.internal.trainers;

import io.framemill.internal.Services;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * A program that trains on an exported folder. To add one, implement this and annotate it with
 * {@code @AutoService}.
 */
public interface Trainer {
  SortedMap<String, Trainer> BY_NAME = Services.byName(Trainer.class, Trainer::name);

  /** Returns its value of {@code --for}. */
  String name();

  /** Returns the name of its config in the folder. */
  String file();

  /**
   * Returns the config that has it train on each clip once, whole, and as near its size as it can.
   */
  String config(ClipSet clips);

  /** Returns what it will still do to the clips, each as the rest of a sentence about it. */
  Stream<String> misfits(ClipSet clips);
}
