package io.framemill.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import java.util.regex.Pattern;

/**
 * Guesses from a row's cells alone whether it had several videos, for where no list of rows says. A
 * run lists every row of which this is true, so a wrong guess lasts only until the next run.
 */
public final class SeveralVideos {
  /** A text that spells a list of two entries or more, as JSON, Python or NumPy does. */
  private static final Pattern LIST = Pattern.compile("(?s)\\[.*[\"'l}][,\\s]+[\"'n{].*");

  private SeveralVideos() {}

  /** Takes the location of the one video that it is known to have. */
  public static boolean seemToBeIn(JsonNode row, String video) {
    String file = video.substring(video.lastIndexOf('/') + 1);
    return row.properties().stream()
        .filter(cell -> isList(cell.getValue()))
        .anyMatch(
            cell ->
                ColumnRole.normalise(cell.getKey()).equals(ColumnRole.VIDEOS)
                    || (file.contains(".") && names(cell.getValue(), file)));
  }

  private static boolean isList(JsonNode cell) {
    return cell.isArray() ? cell.size() > 1 : LIST.matcher(cell.asText().strip()).matches();
  }

  private static boolean names(JsonNode list, String file) {
    return list.isArray()
        ? Json.items(list).anyMatch(item -> item.asText().endsWith(file))
        : list.asText().contains(file);
  }
}
