package io.framemill.internal.columns;

import static java.util.Comparator.naturalOrder;

import io.framemill.internal.Parallel;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/**
 * Lets a copy take the place of a kept clip that has changed or left, or {@code duplicate<1} would
 * lose the scene.
 */
final class Succession {
  private Succession() {}

  /** Unmarks the first copy of each such clip, and has the others name that one. */
  static void fillGaps(AddedColumn marks, Turns turn) throws IOException {
    try {
      Map<String, String> heirs = heirs(marks);
      // The heirs come last, so that a run that is killed in between finds the same ones again.
      for (boolean ofHeirs : heirs.isEmpty() ? List.<Boolean>of() : List.of(false, true)) {
        Parallel.forEach(
            marks.files(),
            file ->
                marks.change(
                    file,
                    entry -> {
                      String heir = entry.copyOf() == null ? null : heirs.get(entry.copyOf());
                      return heir == null || heir.equals(entry.id()) != ofHeirs
                          ? entry
                          : entry.asMark(marks.info(), ofHeirs ? null : heir);
                    },
                    turn));
      }
    } catch (AddedColumn.DamagedException e) {
      // It must not keep the dataset from being finished, and whatever reads the column names it.
    }
  }

  /** Returns, by each clip that is named but has no entry, the least id that names it. */
  private static Map<String, String> heirs(AddedColumn marks) throws IOException {
    List<FileInfo> files = marks.files();
    Map<String, String> heirs = new ConcurrentHashMap<>();
    Parallel.forEach(
        files,
        file -> {
          for (ColumnEntry entry : marks.entries(file)) {
            if (entry.copyOf() != null) {
              heirs.merge(entry.copyOf(), entry.id(), BinaryOperator.minBy(naturalOrder()));
            }
          }
        });
    Parallel.forEach(
        heirs.isEmpty() ? List.of() : files,
        file -> marks.entries(file).forEach(entry -> heirs.remove(entry.id())));
    return heirs;
  }
}
