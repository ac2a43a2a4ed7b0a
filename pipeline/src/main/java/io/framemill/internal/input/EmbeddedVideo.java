package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.storage.FileInfo;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What stands in a row for a video whose bytes are in the Parquet manifest. It is JSON, so that it
 * passes through {@code --jq}.
 *
 * @param name its id, unless the row has one
 */
record EmbeddedVideo(String name, FileInfo file) {
  private static final String KEY = "embedded by framemill";

  JsonNode toCell() {
    return Json.object().set(KEY, Json.MAPPER.valueToTree(this));
  }

  static boolean standsIn(JsonNode value) {
    return value.has(KEY);
  }

  /** Returns the video of a cell, if that is such a reference or has one as its {@code bytes}. */
  static Optional<VideoLocation> in(JsonNode cell) {
    return Stream.of(cell, cell.path("bytes"))
        .filter(EmbeddedVideo::standsIn)
        .findFirst()
        .map(reference -> Json.MAPPER.convertValue(reference.get(KEY), EmbeddedVideo.class))
        .map(video -> new VideoLocation(List.of(video.name), false, video.file));
  }
}
