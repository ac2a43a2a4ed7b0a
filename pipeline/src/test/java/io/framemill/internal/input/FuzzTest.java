package io.framemill.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.framemill.UsageException;
import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.RunFlags;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever a user's text holds, each record gives a row or is told of, or else there is a clear
 * error. Here the targets get seeded mutations of the sample manifests; {@code JAZZER_FUZZ=1} lets
 * Jazzer steer instead.
 */
class FuzzTest {
  private static final List<String> EXTENSIONS = List.of("csv", "tsv", "txt", "json", "jsonl");
  private static final List<String> COLUMNS =
      List.of(
          "",
          "video={1} caption={2}",
          "video={id}.webm label={template}",
          "video={youtube_id}_{time_start:06d}.mp4 start={time_start}");
  private static final List<String> SPECS =
      List.of("--recipe=", "--sampler=", "--resize=", "--tensor=", "--decoder=", "--columns=");

  private static final Pattern STRING = Pattern.compile("\"(\\\\.|[^\"\\\\])*+\"");
  private static final Pattern OBJECT = Pattern.compile("\\{[^{}]*}");
  private static final Pattern QUOTED_CELL = Pattern.compile("(?m)(?<=^|,)\\h*\"(\"\"|[^\"])*+\"");
  private static final Pattern PASSED_OVER =
      Pattern.compile("(?m)^manifest\\.\\w+: passed over ([\\d,]+)");

  @TempDir static Path folder;

  @com.code_intelligence.jazzer.junit.FuzzTest(maxDuration = "1m")
  @EnabledIfEnvironmentVariable(named = "JAZZER_FUZZ", matches = "1")
  void manifests(FuzzedDataProvider data) throws IOException {
    readManifest(
        data.pickValue(EXTENSIONS), data.pickValue(COLUMNS), data.consumeRemainingAsBytes());
  }

  @com.code_intelligence.jazzer.junit.FuzzTest(maxDuration = "1m")
  @EnabledIfEnvironmentVariable(named = "JAZZER_FUZZ", matches = "1")
  void specs(FuzzedDataProvider data) {
    String start =
        data.pickValue(
            List.of(
                "",
                "vjepa2 ",
                "ming-v2 slice=",
                "sam3 mean=",
                "cogvideox-buckets buckets=",
                "indices at=",
                "fixed height=1 width=1 kernel=",
                "dtype=float16 std=",
                "video="));
    readSpec(data.pickValue(SPECS) + start + data.consumeRemainingAsString());
  }

  /** Unless it is fuzzing, Jazzer would try only this, and take half a minute to start. */
  @Test
  void emptyInputs() throws IOException {
    for (String extension : EXTENSIONS) {
      readManifest(extension, "", new byte[0]);
    }
    SPECS.forEach(FuzzTest::readSpec);
  }

  private static void readSpec(String flag) {
    List<String> words = List.of("--input=/a", "--dryRun", "--recipe=vjepa2", flag);
    try {
      assertThat(Flags.parse(new RunFlags(), words).job().settings().describe())
          .containsKey("sampler");
    } catch (UsageException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("cannot be built");
    }
  }

  @Test
  void mutatedManifests() throws IOException {
    Random random = new Random(3);
    byte[] syntax = "\",;\t\n\r{}[]: 0\\\0".getBytes(UTF_8);
    for (String name :
        List.of("kinetics.csv", "openvid.csv", "something.json", "llava.json", "davis.txt")) {
      for (int round = 0; round < 200; round++) {
        byte[] bytes = Files.readAllBytes(Path.of("src/test/resources/manifests", name));
        random
            .ints(3, 0, bytes.length)
            .forEach(
                at ->
                    bytes[at] =
                        random.nextBoolean()
                            ? syntax[random.nextInt(syntax.length)]
                            : (byte) random.nextInt());
        readManifest(Locations.extension(name), COLUMNS.get(round % COLUMNS.size()), bytes);
      }
    }
  }

  /** Names that could pass for headers, among blank lines, must all come out. */
  @Test
  void listsOfMisleadingNames() throws IOException {
    Random random = new Random(5);
    List<String> words = List.of("path", "file", "video", "url", "bear", "old dog", "a.mp4", "");
    for (String word : words) {
      Files.createDirectories(folder.resolve(word));
    }
    for (int round = 0; round < 300; round++) {
      String label = List.of("", " 3", ",3", "\t3").get(round % 4);
      List<String> names =
          Stream.concat(Stream.of("bear"), random.ints(6, 0, words.size()).mapToObj(words::get))
              .toList();
      Path file =
          Files.write(
              folder.resolve("names.txt"),
              names.stream().map(name -> name.isEmpty() ? "" : name + label).toList());
      assertThat(Listed.entries(file, new ArrayList<>()))
          .extracting(VideoRequest::id)
          .isEqualTo(names.stream().filter(name -> !name.isEmpty()).toList());
    }
  }

  /** Counts by other means the records of a text that has to have parsed; empty where it cannot. */
  private static OptionalLong recordsOf(String extension, String text) {
    if (!text.matches("[\\p{Print}\t\r\n]*")) {
      return OptionalLong.empty();
    }
    if (extension.startsWith("json")) {
      String flat =
          STRING
              .matcher(text)
              .replaceAll("s")
              .replaceFirst("^\\s*\\[", "")
              .replaceAll("\\{\\s*}", "");
      while (OBJECT.matcher(flat).find()) {
        flat = OBJECT.matcher(flat).replaceAll("s");
      }
      return OptionalLong.of(flat.chars().filter(c -> c == 's').count());
    }
    // A quoted cell may span lines, which is plain to see only under a header with commas.
    return text.contains("\"")
            && !text.lines().limit(1).allMatch(line -> line.matches("(\\w+,)*video(,\\w+)+"))
        ? OptionalLong.empty()
        : OptionalLong.of(
            QUOTED_CELL
                .matcher(text)
                .replaceAll("")
                .lines()
                .filter(line -> line.matches(".*\\w.*"))
                .count());
  }

  private static void readManifest(String extension, String columns, byte[] bytes)
      throws IOException {
    Path file = Files.write(folder.resolve("manifest." + extension), bytes);
    List<String> notes = new ArrayList<>();
    try {
      List<VideoRequest> rows = Listed.entries(file, notes, "--columns=" + columns);
      assertThat(rows).allSatisfy(row -> assertThat(row.annotations()).hasSize(1));
      long told =
          PASSED_OVER
              .matcher(String.join("\n", notes))
              .results()
              .mapToLong(note -> Long.parseLong(note.group(1).replace(",", "")))
              .sum();
      long header = extension.startsWith("json") ? 0 : 1;
      recordsOf(extension, new String(bytes, ISO_8859_1))
          .ifPresent(
              records ->
                  assertThat(rows.size() + told + header)
                      .as("rows of %s", new String(bytes, ISO_8859_1))
                      .isGreaterThanOrEqualTo(records));
    } catch (UsageException e) {
      assertThat(e.getMessage()).contains(file.toString());
    }
  }
}
