package io.framemill.internal.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.row.VideoMetadata;
import java.util.List;
import java.util.stream.Stream;

/** Finds the questions and answers in a video's manifest rows. */
final class Conversations {
  private static final int MAX_TURNS = 40;

  /** What one side says. */
  record Turn(String speaker, String text) {}

  private Conversations() {}

  static List<Turn> of(VideoMetadata video) {
    return video.annotations().stream()
        .flatMap(row -> Json.tree(row).stream())
        .flatMap(row -> row.properties().stream())
        .flatMap(field -> turns(field.getKey(), field.getValue()))
        .filter(turn -> !turn.speaker.isEmpty() && !turn.text.isEmpty())
        .limit(MAX_TURNS)
        .toList();
  }

  /** LLaVA spells a turn with from and value, and chat templates with role and content. */
  private static Stream<Turn> turns(String name, JsonNode value) {
    if (name.equalsIgnoreCase("question") || name.equalsIgnoreCase("answer")) {
      return Stream.of(new Turn(name, text(value)));
    }
    return Json.items(value)
        .map(
            turn ->
                turn.has("from")
                    ? new Turn(turn.path("from").asText(), text(turn.path("value")))
                    : new Turn(turn.path("role").asText(), text(turn.path("content"))));
  }

  /** Content may be a list of texts and media. */
  private static String text(JsonNode content) {
    return content.isArray()
        ? Json.items(content)
            .map(part -> part.path("text").asText(part.asText()))
            .collect(joining(" "))
            .strip()
        : content.asText();
  }
}
