package io.framemill.internal.dataset;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.framemill.internal.Json;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** The content of a stored plan, or of a shard's receipt. */
public record Receipt(List<Outcome> outcomes) {
  /**
   * Hands over each outcome of a file as JSON, with its video's id. That is far quicker than
   * parsing it.
   */
  public static void split(Storage storage, FileInfo file, BiConsumer<String, byte[]> outcomes)
      throws IOException {
    byte[] json;
    try (InputStream in = storage.read(file)) {
      json = in.readAllBytes();
    }
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.nextValue() != JsonToken.START_ARRAY) {
        throw new JsonParseException(parser, "it has no list of outcomes");
      }
      while (parser.nextToken() == JsonToken.START_OBJECT) {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        String videoId = "";
        while (parser.nextValue() != JsonToken.END_OBJECT) {
          videoId = "video_id".equals(parser.currentName()) ? parser.getText() : videoId;
          parser.skipChildren();
        }
        outcomes.accept(
            videoId,
            Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset()));
      }
    } catch (JsonProcessingException e) {
      throw new IOException(file.location() + " is damaged: " + e.getOriginalMessage(), e);
    }
  }
}
