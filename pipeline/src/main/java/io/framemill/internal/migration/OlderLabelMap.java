package io.framemill.internal.migration;

import io.framemill.internal.input.InputSpec;
import io.framemill.internal.input.LabelFile;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A dataset keeps its classes if an older release could have read them from the same file. */
public final class OlderLabelMap {
  private OlderLabelMap() {}

  /** Reads {@code --labelMap} for a dataset that has stored some classes. */
  public static LabelMap read(InputSpec input, Map<String, Long> stored, Consumer<String> notes)
      throws IOException {
    if (input.labelMap() == null || stored.isEmpty()) {
      return LabelMap.read(input, notes);
    }
    LabelFile file = new LabelFile(input, input.labelMap(), notes);
    boolean lineForLine = areNames(file.everyLine(), stored) || areNames(file.lines(), stored);
    // Today's reading would refuse such classes as "100 m" and "200 m".
    if (!(lineForLine && file.hasNumberedLines())) {
      LabelMap today = LabelMap.of(file);
      if (today.numbers().equals(stored)) {
        return today;
      }
      if (!lineForLine) {
        return today.checked(file.text().name());
      }
    }
    file.text()
        .note(
            "the dataset has each of its lines as a class, and keeps those; --overwrite numbers"
                + " them anew");
    return new LabelMap(stored, Set.of(), true);
  }

  private static boolean areNames(List<TextFile.Line> lines, Map<String, Long> classes) {
    return classes.size() == lines.size()
        && IntStream.range(0, lines.size())
            .allMatch(at -> Long.valueOf(at).equals(classes.get(lines.get(at).text())));
  }
}
