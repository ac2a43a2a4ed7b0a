package io.framemill.internal.dataset;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.framemill.internal.Json;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The content of a stored plan, or of a shard's receipt. */
public record Receipt(List<Outcome> outcomes) {
  /** Returns what the names of a group's plan and of its shards' receipts have in common. */
  public static String groupOf(FileInfo file) {
    String[] runAndGroup = file.name().split("[-.]", 3);
    return runAndGroup[0]
        + "-"
        + (runAndGroup.length > 1 ? runAndGroup[1].replaceFirst("^0+", "") : "");
  }

  /**
   * Hands over the outcomes in some plans and receipts, each as JSON with its video's id, which is
   * far quicker than parsing them. A plan's line is left out if one of the receipts answers it.
   */
  public static void split(
      Storage storage, List<FileInfo> files, BiConsumer<String, byte[]> outcomes)
      throws IOException {
    Set<String> answered =
        files.stream()
            .flatMap(file -> ShardLine.ofReceipt(file.name()).stream())
            .map(ShardLine::name)
            .collect(toSet());
    for (FileInfo file : files) {
      try (InputStream in = storage.read(file)) {
        // A plan may also name shards of earlier runs, whose receipts are no answer to it.
        String run = file.name().split("-", 2)[0];
        boolean isPlan = ShardLine.ofReceipt(file.name()).isEmpty();
        split(
            in.readAllBytes(),
            shard -> isPlan && shard.startsWith(run) && answered.contains(shard),
            outcomes);
      } catch (JsonProcessingException e) {
        throw Json.damaged(file.location(), e);
      }
    }
  }

  private static void split(
      byte[] json, Predicate<String> isAnswered, BiConsumer<String, byte[]> outcomes)
      throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.nextValue() != JsonToken.START_ARRAY) {
        throw new JsonParseException(parser, "it has no list of outcomes");
      }
      while (parser.nextToken() == JsonToken.START_OBJECT) {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        String videoId = "";
        String shard = "";
        while (parser.nextValue() != JsonToken.END_OBJECT) {
          videoId = "video_id".equals(parser.currentName()) ? parser.getText() : videoId;
          shard = "shard".equals(parser.currentName()) ? parser.getText() : shard;
          parser.skipChildren();
        }
        if (!isAnswered.test(shard)) {
          outcomes.accept(
              videoId,
              Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset()));
        }
      }
    }
  }
}
