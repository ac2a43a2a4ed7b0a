package io.framemill.internal.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** How the cells of a text table are told apart. */
record Dialect(char separator, boolean quotes) {
  /** For one column: nothing parts a line, but it may stand in quotes. */
  static final Dialect WHOLE_LINES = new Dialect('\0', true);

  /** The cells of a record, and the line at which it starts. */
  record Cells(long line, List<String> cells) {
    boolean isBlank() {
      return cells.stream().allMatch(String::isEmpty);
    }

    /** Returns the cells up to the last one that is not empty. */
    List<String> filled() {
      int end = cells.size();
      while (end > 0 && cells.get(end - 1).isEmpty()) {
        end--;
      }
      return cells.subList(0, end);
    }
  }

  /** Takes a record, and says whether to go on. */
  @FunctionalInterface
  interface Visitor {
    boolean visit(Cells record) throws IOException;
  }

  /** Streams the records that are not blank. */
  void read(TextFile file, Visitor visitor) throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setQuote(quotes ? Character.valueOf('"') : null)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get();
    try (BoundedReader text = file.open();
        CSVParser parser = format.parse(text)) {
      Iterator<CSVRecord> records = parser.iterator();
      for (long line = 1; hasNext(records, file, line); line = parser.getCurrentLineNumber() + 1) {
        Cells record = new Cells(line, records.next().stream().map(TextFile::clean).toList());
        if (!record.isBlank() && !visitor.visit(record)) {
          return;
        }
        text.startRecord(parser.getCurrentLineNumber() + 1);
      }
    }
  }

  private static boolean hasNext(Iterator<CSVRecord> records, TextFile file, long line)
      throws IOException {
    try {
      return records.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw file.error(
            line,
            "a quote is never closed, or text follows it; put the whole cell in quotes, and double"
                + " each quote inside it");
      }
      throw e.getCause();
    }
  }
}
