package io.framemill.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.parquet.ParquetInput;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads any kind of manifest as a stream of rows. */
public final class Tables {
  private static final Set<String> EXTENSIONS =
      Set.of("txt", "csv", "tsv", "jsonl", "ndjson", "json", "parquet");

  private Tables() {}

  public static boolean isManifestName(String location) {
    return EXTENSIONS.contains(Locations.extension(location));
  }

  /** Takes the rows of a table, as they stand in the file. */
  @FunctionalInterface
  public interface Rows {
    /** Takes a row and the line where it starts, from 1; in Parquet, its number. */
    void accept(long line, ObjectNode row) throws IOException;
  }

  /** Takes the same, and whatever else a file of JSON has in a row's place. */
  @FunctionalInterface
  public interface Values {
    void accept(long line, JsonNode value) throws IOException;
  }

  /** Tells a table's header from the lines around it. */
  @FunctionalInterface
  public interface Headers {
    /**
     * Returns whether a header could have these cells, as {@link ColumnRole#normalise} gives them.
     */
    boolean mayHave(Set<String> cells);

    /** Returns the headers to look for in a file that has none of these. */
    default Headers lastResort() {
      return cells -> false;
    }

    /** Returns whether a cell names something that is there, and so is no title. */
    default boolean exists(String cell) {
      return false;
    }
  }

  /**
   * Streams a file's rows.
   *
   * @param charset the value of {@code --charset}, if any
   * @param notes takes what the user should be told of how it was read
   */
  public static void read(
      Storage storage,
      FileInfo file,
      @Nullable String charset,
      Headers headers,
      Consumer<String> notes,
      Rows rows)
      throws IOException {
    String name = Locations.scrub(file.location());
    Values values =
        (line, value) -> rows.accept(line, TextFile.atLine(name, line, () -> row(value)));
    if (isParquet(file)) {
      AtomicLong number = new AtomicLong();
      ParquetInput.read(
          storage, file, column -> true, record -> values.accept(number.incrementAndGet(), record));
    } else {
      readText(new TextFile(storage, file, charset, notes), headers, values);
    }
  }

  /**
   * Returns a value as a row. A text is a video's path.
   *
   * @throws IllegalArgumentException if it is neither that nor an object
   */
  public static ObjectNode row(JsonNode value) {
    if (value instanceof ObjectNode object) {
      return object;
    }
    if (value.isTextual()) {
      return Json.object().set(ColumnRole.VIDEO.key(), value);
    }
    throw new IllegalArgumentException(
        "a row must be an object, such as {\"video\": \"a.mp4\"}, not " + quoted(value));
  }

  public static boolean isParquet(FileInfo file) {
    return Locations.extension(file.location()).equals("parquet");
  }

  public static void readText(TextFile file, Headers headers, Values rows) throws IOException {
    if (Locations.extension(file.name()).contains("json")) {
      JsonTable.read(file, rows);
    } else {
      DelimitedTable.read(file, headers, rows::accept);
    }
  }

  /** Quotes a row or a cell for a message. */
  public static String quoted(JsonNode value) {
    return Words.quoted(Secrets.removeFromMessage(value.toString()));
  }
}
