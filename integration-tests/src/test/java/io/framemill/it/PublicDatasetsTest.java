package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.VideoMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each command of docs/inputs.md, through a shell, on small files in its dataset's layout. */
class PublicDatasetsTest {
  private static final Path LAYOUTS = Path.of("src/test/resources/datasets.json");

  @TempDir Path folder;

  static Stream<String> commands() throws IOException {
    String page = Files.readString(Run.ROOT.resolve("docs/inputs.md"));
    return Stream.of(page.split("```sh\n")[1].split("```")[0].split("\n\n"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("commands")
  void givesTheRowsOfItsLayout(String command) throws Exception {
    JsonNode layout =
        Json.MAPPER.readTree(LAYOUTS.toFile()).get(command.split("[.,\n]")[0].substring(2));
    for (Map.Entry<String, JsonNode> file : layout.get("files").properties()) {
      JsonNode content = file.getValue();
      Files.writeString(
          place(file.getKey()), content.isTextual() ? content.asText() : content.toPrettyString());
    }
    for (JsonNode name : layout.get("media")) {
      if (name.asText().matches(".*(jpg|png)")) {
        MasksTest.writeMask(place(name.asText()), 2, 2, 0, 1, 1, 0);
      } else {
        Files.copy(Run.SAMPLES.resolve("zoom.mp4"), place(name.asText()));
      }
    }
    String script = "framemill() { printf '%s\\0' \"$@\"; }\n" + command;
    String words =
        Run.process(new ProcessBuilder("bash", "-ec", script).directory(folder.toFile()))
            .expect(0)
            .out();
    Object[] flags =
        Stream.of(words.split("\0"))
            .map(word -> word.replaceFirst("^--(input|videoRoot|labelMap)=", "$0" + folder + "/"))
            .toArray();
    Path out = folder.resolve("out");
    Run.of(flags, "--output=" + out, "--sampler=first-frame", "--resize=fixed height=2 width=2")
        .expect(0);
    assertThat(Written.at(out).rows().stream().map(this::describe))
        .containsExactlyElementsOf(Json.items(layout.get("rows")).map(JsonNode::asText).toList());
  }

  private Path place(String name) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return folder.resolve(name);
  }

  /** Returns its id, file, first frame, class, caption, and numbers of annotations and tensors. */
  private String describe(Row row) {
    VideoMetadata video = row.header().video();
    return String.join(
        "|",
        Run.words(
            video.videoId(),
            folder.relativize(Path.of(video.source())),
            row.header().frameIndices()[0],
            Objects.toString(video.labelIndex(), ""),
            Objects.toString(video.caption(), ""),
            video.annotations().size(),
            row.tensors().size()));
  }
}
