package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A folder that {@code export} wrote, read back. */
record Exported(Path folder) {
  List<JsonNode> lines() throws IOException {
    return Files.readAllLines(folder.resolve("metadata.jsonl")).stream()
        .map(line -> Json.tree(line).orElseThrow())
        .toList();
  }

  /** Returns a file of a video's first clip, be it there or not. */
  Path file(String videoId, String extension) {
    String words = videoId.replaceFirst("\\.\\w+$", "").toUpperCase(Locale.ROOT);
    return folder.resolve("%s-%s-c0000v0.%s".formatted(words, Hashes.hex(videoId), extension));
  }

  /** Returns the caption of each video's first clip, once the files and the metadata agree. */
  Map<String, String> captions() throws IOException {
    Map<String, String> captions = new TreeMap<>();
    List<String> listed = new ArrayList<>();
    for (JsonNode line : lines()) {
      String name = line.get("file_name").asText();
      listed.add(name);
      if (name.endsWith("-c0000v0.mp4")) {
        captions.put(line.get("video_id").asText(), line.get("prompt").asText());
      }
      assertThat(
              Files.readString(folder.resolve(name.replace(".mp4", ".txt")))
                  .replace("\uFEFF", "")
                  .strip())
          .isEqualTo(line.get("prompt").asText())
          .isEqualTo(line.get("caption").asText());
    }
    assertThat(folder.toFile().list((any, name) -> name.endsWith(".mp4")))
        .containsExactlyInAnyOrderElementsOf(listed);
    return captions;
  }
}
