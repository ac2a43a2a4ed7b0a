package io.framemill.internal.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoLocation;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A list without a header: a path on each line, perhaps with an integer label after it. */
public final class PathList {
  private static final int SAMPLE_LINES = 200;
  private static final String SEPARATORS = " \t,;|";
  private static final Pattern LABEL = Pattern.compile("-?\\d{1,18}");
  private static final Pattern EXTENSION_THEN_MORE = Pattern.compile("\\.\\w{2,5}(?=\"?[\\s,;|])");
  private static final Pattern COLUMN_NAMES = Pattern.compile("[\\w\" ]++(?:[\\t,;|][\\w\" ]*+)++");

  private record Labelled(String path, String label) {}

  private PathList() {}

  static void read(TextFile file, Tables.Rows rows) throws IOException {
    boolean allLabelled = true;
    try (TextFile.Lines lines = file.lines()) {
      TextFile.Line line = next(lines);
      if (line != null
          && line.text().length() < 2000
          && split(line.text()).isEmpty()
          && COLUMN_NAMES.matcher(line.text()).matches()) {
        throw file.error(
            line.number(),
            "no column of "
                + Words.quoted(line.text())
                + " gives the video; name one video, path, file or url, or map it, as in"
                + " --columns='video={name}.mp4'");
      }
      for (int seen = 0; line != null && seen < SAMPLE_LINES; seen++, line = next(lines)) {
        allLabelled &= split(line.text()).isPresent();
      }
    }
    PassedOver comments = new PassedOver(file::note, "comment", "");
    try (TextFile.Lines lines = file.lines()) {
      for (TextFile.Line line = lines.next(); line != null; line = lines.next()) {
        if (isComment(line)) {
          comments.add(line.number(), line::text);
        } else if (!isEmptyRow(line)) {
          rows.accept(line.number(), row(file, line, allLabelled));
        }
      }
    }
    comments.tell();
  }

  /** Returns a line without the separators at its end, and without its quotes if it is one cell. */
  public static String onlyCell(String line) {
    String text = withoutSeparatorsAtEnd(line);
    return text.replace("\"\"", "").chars().filter(c -> c == '"').count() == 2
        ? unquoted(text)
        : text;
  }

  public static boolean isLabel(String word) {
    return LABEL.matcher(word).matches();
  }

  private static TextFile.@Nullable Line next(TextFile.Lines lines) throws IOException {
    TextFile.Line line = lines.next();
    while (line != null && (isComment(line) || isEmptyRow(line))) {
      line = lines.next();
    }
    return line;
  }

  private static boolean isComment(TextFile.Line line) {
    return line.text().startsWith("# ");
  }

  private static boolean isEmptyRow(TextFile.Line line) {
    return withoutSeparatorsAtEnd(line.text()).isEmpty();
  }

  private static ObjectNode row(TextFile file, TextFile.Line line, boolean allLabelled) {
    // "take 2" is a name, unless every line ends in a number.
    Optional<Labelled> labelled =
        split(line.text()).filter(split -> allLabelled || VideoLocation.looksLikeOne(split.path));
    String path =
        labelled.map(Labelled::path).orElse(unquoted(withoutSeparatorsAtEnd(line.text())));
    Matcher extension = EXTENSION_THEN_MORE.matcher(path);
    while (!VideoLocation.looksLikeOne(path) && !path.startsWith("[") && extension.find()) {
      if (VideoLocation.isVideoName(extension.group())) {
        throw file.error(
            line.number(),
            "more than a label follows the path in "
                + Words.quoted(line.text())
                + "; add a header, or map columns by number, as in --columns='video={1}"
                + " caption={2}'");
      }
    }
    ObjectNode row = Json.object().put(ColumnRole.VIDEO.key(), path);
    labelled.ifPresent(split -> row.put(ColumnRole.LABEL.key(), split.label));
    return row;
  }

  private static Optional<Labelled> split(String line) {
    String text = withoutSeparatorsAtEnd(line);
    int cut = SEPARATORS.chars().map(text::lastIndexOf).max().orElseThrow();
    String label = unquoted(text.substring(cut + 1));
    if (cut <= 0 || !isLabel(label)) {
      return Optional.empty();
    }
    return Optional.of(
        new Labelled(unquoted(withoutSeparatorsAtEnd(text.substring(0, cut))), label));
  }

  private static String withoutSeparatorsAtEnd(String text) {
    int end = text.length();
    while (end > 0 && SEPARATORS.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return text.substring(0, end);
  }

  private static String unquoted(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }
}
