package io.framemill.internal.table;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoLocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV and its relatives. The header says which separator is in use, wherever the header is. */
public final class DelimitedTable {
  private static final List<Character> SEPARATORS = List.of(',', '\t', ';', '|', ' ');
  private static final int SAMPLE_RECORDS = 200;
  private static final int MAX_TITLE_RECORDS = 30;

  /** A way to read the file; the header has no cells where columns go by number. */
  private record Shape(Dialect dialect, Dialect.Cells header, int width) {}

  private DelimitedTable() {}

  static void read(TextFile file, Tables.Headers headers, Tables.Rows rows) throws IOException {
    boolean numbered =
        headers.mayHave(IntStream.range(1, 100).mapToObj(String::valueOf).collect(toSet()));
    if (!readIfHeaded(file, numbered ? null : headers, rows)
        && !readIfHeaded(file, headers.lastResort(), rows)) {
      PathList.read(file, rows);
    }
  }

  /**
   * Reads the rows if the file has such a header, and returns whether it has.
   *
   * @param headers null where columns go by number
   */
  public static boolean readIfHeaded(
      TextFile file, Tables.@Nullable Headers headers, Tables.Rows rows) throws IOException {
    Shape best = null;
    for (char separator : SEPARATORS) {
      Shape shape = shape(file, separator, headers);
      // Captions have spaces, so those part cells only where nothing else does.
      boolean eligible = separator != ' ' || best == null || best.width == 1;
      if (shape != null && eligible && (best == null || shape.width > best.width)) {
        best = shape;
      }
    }
    if (best != null) {
      boolean bare = best.width == 1 && best.header.cells().size() <= 1;
      readRows(file, bare ? new Shape(Dialect.WHOLE_LINES, best.header, 1) : best, rows);
    }
    return best != null;
  }

  private static @Nullable Shape shape(
      TextFile file, char separator, Tables.@Nullable Headers headers) throws IOException {
    Dialect dialect = new Dialect(separator, true);
    List<Dialect.Cells> sample = new ArrayList<>();
    if (!sample(file, dialect, sample) && separator == '\t') {
      // Most programs write tab-separated text without any quoting.
      dialect = new Dialect(separator, false);
      sample.clear();
      sample(file, dialect, sample);
    }
    if (headers == null) {
      int width = sample.stream().mapToInt(record -> record.cells().size()).min().orElse(0);
      return width == 0 ? null : new Shape(dialect, new Dialect.Cells(0, List.of()), width);
    }
    Shape best = null;
    for (int at = 0; at < Math.min(MAX_TITLE_RECORDS, sample.size()); at++) {
      Dialect.Cells record = sample.get(at);
      if (record.cells().stream()
          .anyMatch(
              cell ->
                  VideoLocation.isVideoName(cell)
                      || (VideoLocation.looksLikeOne(cell) && !cell.contains(" ")))) {
        break;
      }
      int width = record.filled().size();
      boolean fits =
          separator != ' '
              || (sample.stream().skip(at).allMatch(row -> row.cells().size() == width)
                  && !endsInLabel(record));
      if (fits
          && (best == null || width > best.width)
          && headers.mayHave(record.cells().stream().map(ColumnRole::normalise).collect(toSet()))
          && hasOnlyTitlesAbove(sample, at, separator, headers)) {
        best = new Shape(dialect, record, width);
      }
    }
    return best;
  }

  /** In a list of bare names, one that happens to be "path" makes no titles of the others. */
  private static boolean hasOnlyTitlesAbove(
      List<Dialect.Cells> sample, int at, char separator, Tables.Headers headers) {
    Dialect.Cells header = sample.get(at);
    int width = header.filled().size();
    // No list has such a line.
    if (at == 0 || (separator != ' ' && width > 1 && !endsInLabel(header))) {
      return true;
    }
    List<Dialect.Cells> above = sample.subList(0, at);
    boolean isWider = above.stream().allMatch(title -> title.filled().size() < width);
    boolean leadsPaths =
        at + 1 < sample.size()
            && sample.get(at + 1).cells().stream().anyMatch(VideoLocation::looksLikeOne);
    return (isWider || leadsPaths)
        && above.stream()
            .map(title -> endsInLabel(title) ? title.filled().subList(0, 1) : title.filled())
            .noneMatch(name -> headers.exists(String.join(String.valueOf(separator), name)));
  }

  private static boolean endsInLabel(Dialect.Cells record) {
    return record.filled().size() == 2 && PathList.isLabel(record.filled().get(1));
  }

  /** Collects the first records, and returns whether they could all be read. */
  private static boolean sample(TextFile file, Dialect dialect, List<Dialect.Cells> sample)
      throws IOException {
    try {
      dialect.read(file, record -> sample.add(record) && sample.size() < SAMPLE_RECORDS);
      return true;
    } catch (UsageException e) {
      return false;
    }
  }

  private static void readRows(TextFile file, Shape shape, Tables.Rows rows) throws IOException {
    List<String> names = shape.header.cells();
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw file.error(
            shape.header.line(), "two columns are named " + Words.quoted(name) + "; rename one");
      }
    }
    PassedOver titles = new PassedOver(file::note, "title line", "");
    PassedOver repeats = new PassedOver(file::note, "repeated header", "");
    shape.dialect.read(
        file,
        record -> {
          if (record.line() < shape.header.line()) {
            titles.add(record.line(), () -> String.join(" ", record.filled()));
          } else if (!record.filled().equals(shape.header.filled())) {
            rows.accept(record.line(), row(file, names, checked(file, shape, record)));
          } else if (record.line() > shape.header.line()) {
            // Files that were joined repeat their header.
            repeats.add(record.line(), () -> String.join(" ", record.filled()));
          }
          return true;
        });
    titles.tell();
    repeats.tell();
  }

  private static Dialect.Cells checked(TextFile file, Shape shape, Dialect.Cells record) {
    List<String> cells = record.filled();
    char separator = shape.dialect.separator();
    if (separator == '\t'
        && cells.stream().anyMatch(cell -> cell.contains("\n") && cell.contains("\t"))) {
      throw file.error(
          record.line(),
          "a quote that opens here seems to swallow the next rows; put the whole cell in quotes,"
              + " and double each quote inside it");
    }
    // Without a header, words after a path are one text; only numbers are columns of their own.
    if (separator == ' '
        && shape.header.cells().isEmpty()
        && !cells.stream().skip(1).allMatch(cell -> cell.matches("[-+.:\\d]*"))) {
      return new Dialect.Cells(
          record.line(), List.of(cells.get(0), String.join(" ", cells.subList(1, cells.size()))));
    }
    return record;
  }

  private static ObjectNode row(TextFile file, List<String> names, Dialect.Cells record) {
    List<String> cells = record.filled();
    if (!names.isEmpty() && cells.size() > names.size()) {
      throw file.error(
          record.line(),
          "this row has "
              + cells.size()
              + " cells, but the header has "
              + names.size()
              + "; put quotes around a cell that holds the separator");
    }
    ObjectNode row = Json.object();
    for (int i = 0; i < Math.max(names.size(), cells.size()); i++) {
      String name = i < names.size() ? names.get(i) : "";
      String cell = i < cells.size() ? cells.get(i) : "";
      if (!name.isEmpty() || !cell.isEmpty()) {
        row.put(name.isEmpty() ? String.valueOf(i + 1) : name, cell);
      }
    }
    return row;
  }
}
