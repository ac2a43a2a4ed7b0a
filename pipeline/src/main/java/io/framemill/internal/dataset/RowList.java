package io.framemill.internal.dataset;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file of {@code rows/}: the rows of one manifest in their order, as the latest run read them. It
 * holds what the shards cannot: which videos belong together, and the rows that have none.
 */
public record RowList(Dataset dataset, FileInfo file) {
  static final Pattern NAME = Pattern.compile("rows-[0-9a-f]{16}-[0-9a-f]{16}\\.jsonl");

  /**
   * The first line.
   *
   * @param input the manifest
   * @param root where its relative paths start
   */
  public record Origin(String input, String root) {}

  /** Takes a row, and where it is from. */
  @FunctionalInterface
  public interface Receiver {
    void accept(ListedRow row, Origin origin) throws IOException;
  }

  /** Returns what the names of the lists have in common whose videos have a prefix. */
  public static String startOfNames(String idPrefix) {
    return "rows-" + Hashes.hex(idPrefix) + "-";
  }

  public static String name(String idPrefix, Origin origin) {
    return startOfNames(idPrefix) + Hashes.hex(origin.input) + ".jsonl";
  }

  public static List<RowList> of(Dataset dataset) throws IOException {
    return dataset.list(Dataset.Folder.ROWS).stream()
        .map(file -> new RowList(dataset, file))
        .toList();
  }

  public Origin read(Receiver rows) throws IOException {
    try (JsonParser lines = Json.MAPPER.createParser(dataset.storage().read(file))) {
      Origin origin = Json.MAPPER.readValue(lines, Origin.class);
      while (origin != null && lines.nextToken() != null) {
        rows.accept(lines.readValueAs(ListedRow.class), origin);
      }
      return Optional.ofNullable(origin).orElseThrow(() -> new IOException(damaged()));
    } catch (JsonProcessingException e) {
      throw new IOException(damaged(), e);
    }
  }

  private String damaged() {
    return file.location() + " is damaged; remove it, and run the job again";
  }
}
