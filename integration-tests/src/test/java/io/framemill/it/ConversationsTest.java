package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code export --for=ms-swift} and {@code --for=llama-factory}, and the lists of rows under it.
 */
class ConversationsTest {
  private static final String SWIFT = "--for=ms-swift";
  private static final String A = "'synthetic:noise?frames=31&height=28&width=56'";
  private static final String B = "'synthetic:noise?frames=61&height=56&width=56'";

  @TempDir Path folder;

  /** Returns a row that asks a question, with some other cells. */
  private static String ask(String question, String cells) {
    return "{'messages': [{'role': 'user', 'content': '%s'}, {'role': 'assistant', 'content': 'yes'}]%s}"
        .formatted(question, cells.isEmpty() ? "" : ", " + cells);
  }

  private Path manifest(String name, String... rows) throws IOException {
    return Files.writeString(folder.resolve(name), String.join("\n", rows).replace('\'', '"'));
  }

  private Run job(Object input, Object... flags) {
    return Run.job(input, folder.resolve("set"), "--sampler=uniform frames=4", flags);
  }

  private Run export(Object... flags) {
    return Run.of("export", folder.resolve("set"), folder.resolve("chat"), flags);
  }

  private List<JsonNode> lines() throws IOException {
    return Files.readAllLines(folder.resolve("chat/train.jsonl")).stream()
        .map(line -> Json.tree(line).orElseThrow())
        .toList();
  }

  private List<String> questions() throws IOException {
    export(SWIFT).expect(0);
    return lines().stream().map(line -> line.at("/messages/0/content").asText()).toList();
  }

  private List<Path> media() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("chat/media"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void aMixedSetComesOutWholeAndInOrder() throws IOException {
    Files.write(folder.resolve("p.jpg"), new byte[1]);
    Path rows =
        manifest(
            "rows.jsonl",
            ask("text", "'id': 1"),
            ask("<video><video><video>", "'videos': [%s, %s, %1$s]".formatted(B, A)),
            "{'id': 'x', 'video': "
                + A
                + ", 'system': 'Be brief.', 'topic': 't', 'conversations': [{'from': 'human',"
                + " 'value': '<image>?'}, {'from': 'gpt', 'value': '!'}]}",
            ask("short", "'videos': [" + A + ", 'gone.mp4']"),
            ask("look", "'image': 'p.jpg'"),
            "{'videos': [" + A + "], 'question': 'why', 'answer': 2}");
    job(rows, Run.MAY_FAIL).expect(0);
    export("--for=ms-swift,llama-factory")
        .expect(
            0,
            "Exported 5 conversations",
            "left out 1 row for lack of a video",
            "several types, which trainers cannot load: 'id'");

    List<JsonNode> lines = lines();
    assertThat(lines)
        .extracting(line -> line.at("/messages/0/content").asText())
        .containsExactly("text", "<video><video><video>", "Be brief.", "<image>look", "<video>why");
    assertThat(lines.get(1).get("videos")).extracting(JsonNode::size).containsExactly(4, 4, 4);
    assertThat(lines.get(1).at("/videos/0")).isEqualTo(lines.get(1).at("/videos/2"));
    assertThat(lines.get(1).get("chat_template_kwargs")).hasToString("{\"raw_fps\":1.5}");
    assertThat(lines.get(2).at("/messages/1"))
        .hasToString("{\"role\":\"user\",\"content\":\"<video>?\"}");
    assertThat(lines.get(2).get("topic").asText()).isEqualTo("t");
    assertThat(lines.get(2).get("chat_template_kwargs"))
        .hasToString("{\"raw_fps\":3.0,\"resized_height\":28,\"resized_width\":56}");
    assertThat(lines.get(3).at("/images/0").asText()).isEqualTo(folder.resolve("p.jpg").toString());
    assertThat(folder.resolve("chat/llama-factory.yaml"))
        .content()
        .contains("video_fps: 3\n", "video_min_pixels: 1568\n", "video_max_pixels: 3136\n");
    assertThat(
            Json.MAPPER
                .readTree(folder.resolve("chat/dataset_info.json").toFile())
                .at("/framemill/columns"))
        .extracting(JsonNode::asText)
        .containsExactly("messages", "videos", "images");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--format=tfrecord", "--encoding=png", "--tensor=dtype=float32 mean=0.5 std=0.5"})
  void theFramesAreTheStoredOnes(String flag) throws IOException {
    Path rows =
        manifest(
            "rows.jsonl", ask("?", "'video': 'synthetic:noise?frames=9&height=448&width=448'"));
    Run.job(rows, folder.resolve("raw"), "--sampler=uniform frames=4").expect(0);
    job(rows, flag, "--maxRecordMiB=1").expect(0);
    export(SWIFT).expect(0);
    ByteArrayOutputStream exported = new ByteArrayOutputStream();
    for (JsonNode path : lines().get(0).at("/videos/0")) {
      exported.write(
          Images.decode(Files.readAllBytes(folder.resolve("chat").resolve(path.asText())))
              .toBytes());
    }
    Dataset raw = Dataset.existing(Storage.DEFAULT, folder.resolve("raw").toString());
    List<byte[]> stored = new ArrayList<>();
    raw.read(raw.intact(raw.shardList().get(0)), true, row -> stored.add(row.pixels()));
    assertThat(Arrays.mismatch(exported.toByteArray(), stored.get(0))).isEqualTo(-1);
  }

  @Test
  void itFollowsTheDatasetThroughItsUpdates() throws IOException {
    String ofA = "'videos': [" + A + "]";
    job(manifest("v1.jsonl", ask("a", ofA), ask("old", ""), ask("b", "'videos': [" + B + "]")))
        .expect(0);
    assertThat(questions()).containsExactly("<video>a", "old", "<video>b");

    Path edited = manifest("v2.jsonl", ask("new", ""), ask("A", ofA));
    job(edited).expect(1, "stale");
    assertThat(questions()).containsExactlyInAnyOrder("new", "old", "<video>a", "<video>b");
    job(edited, "--refresh", "--prune").expect(0, "take the place of those of");
    assertThat(questions()).containsExactly("new", "<video>A");
    assertThat(media()).hasSize(4);

    job(manifest("more.jsonl", ask("more", ""), ask("again", ofA)), "--idPrefix=more").expect(0);
    assertThat(questions()).containsExactlyInAnyOrder("new", "<video>A", "more", "<video>again");
    job(manifest("other.jsonl", ask("other", ofA)), "--overwrite").expect(0);
    assertThat(questions()).containsExactly("<video>other");
  }

  @Test
  void aRowIsNeverExportedShort() throws IOException {
    Path rows =
        manifest(
            "rows.jsonl",
            ask("one", "'videos': [" + A + "]"),
            ask("two", "'videos': [" + A + ", " + B + "]"));
    job(rows, "--limit=1").expect(0);
    assertThat(questions()).containsExactly("<video>one");
    job(rows).expect(0);
    export(SWIFT, "--keep=source_frames<40").expect(0, "Exported 1 conversation", "left out 1 row");

    Dataset set = Dataset.existing(Storage.DEFAULT, folder.resolve("set").toString());
    Files.writeString(Path.of(set.list(Dataset.Folder.ROWS).get(0).location()), "{");
    Run.of("verify", set.root()).expect(1, "rows-");
    set.remove(Dataset.Folder.ROWS, any -> true);
    export(SWIFT).expect(0, "Exported 1 conversation", "run the job again");
    job(rows).expect(0, "Plan: 0 videos");
    assertThat(questions()).hasSize(2);
  }

  @Test
  void aMovedManifestGivesItsRowsOnceAlsoWithASideFile() throws IOException {
    Path rows =
        manifest("rows.jsonl", ask("two", "'videos': [" + A + ", " + B + "]"), ask("text", ""));
    String captions = "--captions=" + Files.writeString(folder.resolve("captions.txt"), "a\nb\n");
    job(rows, captions).expect(0);
    job(Files.move(rows, folder.resolve("moved.jsonl")), captions)
        .expect(0, "take the place of those of");
    assertThat(questions()).containsExactly("<video><video>two", "text");
  }

  /** The Python package's tests read the same table. */
  @Test
  void eachFormOfARowGivesItsTurns() throws IOException {
    JsonNode forms =
        Json.MAPPER.readTree(Path.of("src/test/resources/conversations.json").toFile());
    Stream<String> rows =
        Json.items(forms)
            .map(
                form -> ((ObjectNode) form.get("row")).put("video", A.replace("'", "")).toString());
    job(Files.write(folder.resolve("rows.jsonl"), rows.toList())).expect(0);
    export(SWIFT).expect(0);
    assertThat(lines())
        .extracting(
            line ->
                Json.items(line.get("messages"))
                    .map(turn -> turn.get("role").asText() + ": " + turn.get("content").asText())
                    .collect(joining(" | ")))
        .containsExactlyElementsOf(
            Json.items(forms).map(form -> form.get("turns").asText()).toList());
  }

  @Test
  void nobodysFileIsReplaced() throws IOException {
    Path rows = manifest("train.jsonl", ask("?", "'video': " + A));
    job(rows).expect(0);
    Run.of("export", folder.resolve("set"), folder, SWIFT).expect(2, "would be lost");
    export(SWIFT).expect(0);
    Path config = Files.writeString(folder.resolve("chat/ms-swift.yaml"), "mine");
    Path own = Files.writeString(media().get(0).resolveSibling("own.png"), "mine");
    export(SWIFT).expect(0, "Kept your changes");
    assertThat(List.of(config, own)).allSatisfy(file -> assertThat(file).hasContent("mine"));

    Run.job(rows, folder.resolve("second"), "--sampler=first-frame").expect(0);
    Run.of("export", folder.resolve("second"), folder.resolve("chat"), SWIFT).expect(2, "--adopt");
    export("--for=ms-swift,ltx2").expect(2, "a folder of its own");
  }

  @Test
  void aColumnThatComesLateMovesToTheTop() throws IOException {
    Stream<String> texts = IntStream.range(0, 150).mapToObj(number -> ask("text " + number, ""));
    job(manifest(
            "rows.jsonl",
            Stream.concat(texts, Stream.of(ask("last", "'video': " + A))).toArray(String[]::new)))
        .expect(0);
    assertThat(questions()).hasSize(151).startsWith("<video>last", "text 0", "text 1");
  }

  @Test
  void archivesGiveConversationsAndImages() throws IOException {
    Path tar =
        Files.write(
            folder.resolve("a.tar"),
            Packed.tar(
                "k.y4m",
                Packed.grey(1),
                "k.json",
                ask("packed", "").replace('\'', '"'),
                "p.jpg",
                "picture"));
    job(tar).expect(0);
    assertThat(questions()).containsExactly("<video>packed");
    job(
            manifest("rows.jsonl", ask("v", "'video': 'k.y4m'"), ask("i", "'images': ['p.jpg']")),
            "--videoRoot=" + tar,
            "--overwrite")
        .expect(0);
    assertThat(questions()).containsExactly("<video>v", "<image>i");
    assertThat(folder.resolve("chat").resolve(lines().get(1).at("/images/0").asText()))
        .hasContent("picture");
  }

  @Test
  void aCheckpointInABucketIsReadOnceAndKnownByItsSettings() throws IOException {
    try (FakeS3 s3 = new FakeS3()) {
      String config = "{\"video_processor_type\": \"Qwen3VLVideoProcessor\", \"image_mean\": %s}";
      s3.put("model/video_preprocessor_config.json", config.formatted(1).getBytes(UTF_8));
      Path rows =
          manifest(
              "rows.jsonl", ask("?", "'params': 'num_frames=2', 'video': " + B), ask("text", ""));
      Object[] flags = {"--recipe=huggingface config=s3://bkt/model", "--isolate", s3.flag()};
      Run.job(rows, "s3://bkt/set", flags).expect(0);
      s3.put("model/video_preprocessor_config.json", config.formatted(2).getBytes(UTF_8));
      Run.job(rows, "s3://bkt/set", flags).expect(0, "1 video already written");
      Run.of("export", "s3://bkt/set", "s3://bkt/chat", SWIFT, s3.flag())
          .expect(0, "Exported 2 conversations", "reads no bucket");
      assertThat(s3.objects.keySet()).filteredOn(key -> key.contains("chat/media/")).hasSize(2);
    }
  }

  @Test
  void aSetWithoutConversationsIsRefused() {
    job(Run.SAMPLES.resolve("zoom.mp4")).expect(0);
    export(SWIFT).expect(1, "no whole row with a video and a conversation");
    assertThat(folder.resolve("chat")).doesNotExist();
  }
}
