package io.framemill.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.request.VideoLocation;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Files for fine-tuning mix rows of videos with rows of images or of text, which are passed over.
 * In any other file, a row without a video is a mistake. Only the file's end tells which it is.
 */
public final class RowsWithoutVideo {

  private static final Pattern ABOUT_VIDEO = Pattern.compile("(?i)vid|clip");

  private final PassedOver passedOver;
  private @Nullable UsageException ofFirstRow;
  private @Nullable UsageException ofFirstStrangeRow;

  public RowsWithoutVideo(Consumer<String> notes) {
    passedOver = new PassedOver(notes, "row", " with no video");
  }

  /** Takes a row in which no video was found, and its error if that is a mistake. */
  public void add(long line, ObjectNode row, Supplier<UsageException> error) {
    if (hidesVideo(row, false)) {
      throw error.get();
    }
    if (ofFirstRow == null) {
      ofFirstRow = error.get();
    }
    if (ofFirstStrangeRow == null && !ChatColumns.hasTurns(row)) {
      ofFirstStrangeRow = error.get();
    }
    passedOver.add(line, row::toString);
  }

  /** Returns whether a video's file is named under a key that is misspelled, or nested. */
  private static boolean hidesVideo(JsonNode value, boolean underSuchKey) {
    if (value.isObject()) {
      return value.properties().stream()
          .anyMatch(key -> hidesVideo(key.getValue(), ABOUT_VIDEO.matcher(key.getKey()).find()));
    }
    return value.isArray()
        ? Json.items(value).anyMatch(item -> hidesVideo(item, underSuchKey))
        : underSuchKey && VideoLocation.isVideoName(value.asText());
  }

  /** Tells the user of the rows, or refuses them. */
  public void finish(boolean anyVideo, boolean hasVideosColumn) {
    if (ofFirstRow != null && !anyVideo) {
      throw ofFirstRow;
    }
    if (ofFirstStrangeRow != null && !hasVideosColumn) {
      throw ofFirstStrangeRow;
    }
    passedOver.tell();
  }
}
