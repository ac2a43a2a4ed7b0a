package io.framemill.internal.dataset;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of {@code rows/}: the rows of one version of a manifest, in their order. It holds what the
 * shards cannot: which videos belong together, and the rows that have none.
 */
public record RowList(Dataset dataset, FileInfo file) {
  static final Pattern NAME = Pattern.compile("rows-[0-9a-f]{16}(-[0-9a-f]{16}){2}\\.jsonl");

  /** The first line, which names the manifest. */
  public record Origin(String input) {}

  /**
   * Any other.
   *
   * @param root where relative paths start from here on; null if that stays as it is
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Line(
      @Nullable String root, List<ListedRow.Member> videos, @Nullable JsonNode cells) {}

  /** Returns what the names of the lists have in common whose videos have a prefix. */
  public static String startOfNames(String idPrefix) {
    return "rows-" + Hashes.hex(idPrefix) + "-";
  }

  /** The same, for the versions of one manifest under one filter. */
  public static String startOfNames(String idPrefix, String input, @Nullable String filter) {
    return startOfNames(idPrefix) + Hashes.hex(input, filter) + "-";
  }

  /** Takes the start of its name, and the sum of its rows' digests. */
  public static String name(String start, long digest) {
    return start + Hashes.hex(digest) + ".jsonl";
  }

  public static List<RowList> of(Dataset dataset) throws IOException {
    return dataset.list(Dataset.Folder.ROWS).stream()
        .map(file -> new RowList(dataset, file))
        .toList();
  }

  /** Hands over its lines, each with its root. */
  public Origin read(Sink<Line> rows) throws IOException {
    try (JsonParser lines = Json.MAPPER.createParser(dataset.storage().read(file))) {
      Origin origin = Json.MAPPER.readValue(lines, Origin.class);
      String root = "";
      while (lines.nextToken() != null) {
        Line line = lines.readValueAs(Line.class);
        root = requireNonNullElse(line.root, root);
        rows.accept(new Line(root, line.videos, line.cells));
      }
      return origin;
    } catch (JsonProcessingException e) {
      throw new IOException(file.location() + " is damaged; remove it, and run the job again", e);
    }
  }
}
