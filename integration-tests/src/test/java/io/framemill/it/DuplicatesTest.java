package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.parquet.ParquetInput;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuplicatesTest {
  private static final Footage SCENE = Footage.scene(1);
  private static final Object[] CLIPS = {
    "--sampler=all", "--resize=smart factor=8 max_pixels=5000", "--encoding=jpeg"
  };

  @TempDir Path folder;

  private void add(String input, String name, Footage footage) throws IOException {
    footage.write(folder.resolve(input).resolve(name + ".y4m"));
  }

  private Path make(String input, Object... flags) {
    Path dataset = folder.resolve(input + "-set");
    Run.job(folder.resolve(input), dataset, CLIPS, flags).expect(0);
    return dataset;
  }

  /** Returns what each video's clip is a copy of, or "-". */
  private static Map<String, String> marks(Path dataset, String name) throws IOException {
    Map<String, String> marks = new TreeMap<>();
    UnaryOperator<String> video = id -> id.replaceFirst("\\.y4m#c0v0p0", "");
    Written written = Written.at(dataset).verified();
    for (FileInfo file : written.dataset().storage().list(dataset + "/columns/" + name)) {
      if (file.name().endsWith(".parquet")) {
        ParquetInput.read(
            written.dataset().storage(),
            file,
            any -> true,
            row -> {
              assertThat(row.get(name).asDouble())
                  .isEqualTo(row.hasNonNull("duplicate_of") ? 1 : 0);
              marks.put(
                  video.apply(row.get("id").asText()),
                  video.apply(
                      row.hasNonNull("duplicate_of") ? row.get("duplicate_of").asText() : "-"));
            });
      }
    }
    return marks;
  }

  @ParameterizedTest
  @ValueSource(strings = {"DirectRunner", "FlinkRunner"})
  void alteredCopiesPointToTheLargestSource(String runner) throws IOException {
    Footage.Pixels pixels = SCENE.pixels();
    Map<String, Footage> copies =
        Map.of(
            "same", SCENE,
            "stretched", SCENE.scaled(72, 64),
            "mirrored", SCENE.with((frame, y, x) -> pixels.at(frame, y, 95 - x)),
            "boxed", SCENE.boxed(12, 0),
            "brighter", SCENE.with((frame, y, x) -> 20 + 1.1 * pixels.at(frame, y, x)),
            "trimmed", SCENE.from(3),
            "logo", SCENE.with((frame, y, x) -> y < 12 && x > 76 ? 255 : pixels.at(frame, y, x)));
    Map<String, String> expected = new HashMap<>(Map.of("z-large", "-", "stranger", "-"));
    for (Map.Entry<String, Footage> copy : copies.entrySet()) {
      add("in", copy.getKey(), copy.getValue());
      expected.put(copy.getKey(), "z-large");
    }
    add("in", "z-large", SCENE.scaled(144, 192));
    add("in", "stranger", Footage.scene(2));
    Path dataset = make("in");
    Run.of("annotate", dataset, "--duplicates", "--runner=" + runner)
        .expect(0, "of 9 clips, which copy 1 clip");
    assertThat(marks(dataset, "duplicate")).isEqualTo(expected);
    Run.of("export", dataset, folder.resolve("clips"), "--keep=duplicate<1")
        .expect(0, "Exported 2 clips");
    Run.of("inspect", dataset, "--html=" + folder.resolve("page.html")).expect(0);
    assertThat(folder.resolve("page.html"))
        .content()
        .containsSubsequence(
            "Duplicates: 1 group", "<b>Kept</b> z-large", "<b>Copy</b> boxed", "And 2 more")
        .doesNotContain("signature");
  }

  @Test
  void aCopyIsNoLargerForItsBars() throws IOException {
    add("in", "boxed", SCENE.boxed(20, 0));
    add("in", "plain", SCENE);
    for (String crop : List.of("--cropBorders=false", "--cropBorders")) {
      Path dataset = make("in", crop, "--overwrite");
      Run.of("annotate", dataset, "--duplicates").expect(0);
      assertThat(marks(dataset, "duplicate")).containsEntry("boxed", "plain");
    }
  }

  @Test
  void setsThatAreCutInOtherWaysAreNotPassedAsClean() throws IOException {
    add("train", "a", SCENE);
    add("test", "a", SCENE);
    Run.of(
            "annotate",
            make("train", "--sampler=shots frames=9"),
            "--duplicates",
            "--against=" + make("test"))
        .expect(0, "leaked: 0", "has another --sampler, so footage");
  }

  @Test
  void aStretchedCopyIsFoundThoughTheResizeCropsIt() throws IOException {
    add("in", "wide", SCENE.scaled(72, 128));
    add("in", "narrow", SCENE);
    Path dataset = make("in", "--resize=cover height=54 width=96");
    Run.of("annotate", dataset, "--duplicates").expect(0);
    assertThat(marks(dataset, "duplicate")).containsEntry("narrow", "wide");
  }

  @Test
  void fixedCamerasBlackClipsAndTitlesAreNoCopies() throws IOException {
    for (int take = 0; take < 3; take++) {
      int row = 12 + 18 * take;
      int letter = 40 + 3 * take;
      add(
          "in",
          "camera" + take,
          SCENE.with(
              (frame, y, x) ->
                  Math.abs(y - row) < 6 && Math.abs(x - 3 * frame) < 6
                      ? 250
                      : SCENE.pixels().at(0, y, x)));
      add("in", "black" + take, SCENE.with((frame, y, x) -> 0));
      add(
          "in",
          "title" + take,
          SCENE.with(
              (frame, y, x) ->
                  Math.abs(y - 36) < 4 && Math.abs(x - 48) < 30 && x != letter
                      ? Math.min(250, 20 * frame)
                      : 0));
    }
    Files.copy(folder.resolve("in/title0.y4m"), folder.resolve("in/title0x.y4m"));
    Path dataset = make("in");
    Run.of("annotate", dataset, "--duplicates").expect(0, "duplicate: 1 of 10 clips");
    assertThat(marks(dataset, "duplicate")).containsEntry("title0x", "title0");
  }

  @Test
  void aCopyTakesThePlaceOfAKeptClipThatLeaves() throws IOException {
    add("in", "a", SCENE);
    add("in", "b", SCENE);
    add("in", "c", SCENE);
    add("in", "other", Footage.scene(2));
    Path dataset = make("in");
    Run.of("annotate", dataset, "--duplicates").expect(0);
    Files.delete(folder.resolve("in/a.y4m"));
    add("in", "new", Footage.scene(2));
    make("in", "--prune");
    assertThat(marks(dataset, "duplicate")).isEqualTo(Map.of("b", "-", "c", "b", "other", "-"));
    Run.of("annotate", dataset, "--duplicates").expect(0, "3 clips already read");
    assertThat(marks(dataset, "duplicate"))
        .isEqualTo(Map.of("b", "-", "c", "b", "new", "-", "other", "new"));
  }

  @Test
  void theClipThatIsKeptPassesTheRules() throws IOException {
    add("in", "a", SCENE.with((frame, y, x) -> SCENE.pixels().at(frame, y, x) / 2));
    add("in", "b", SCENE);
    add("in", "c", SCENE);
    Path dataset = make("in");
    Run.of("annotate", dataset, "--measure=brightness", "--duplicates")
        .expect(2, "run two commands");
    Run.of("annotate", dataset, "--measure=brightness").expect(0);
    Run.of("annotate", dataset, "--duplicates").expect(0);
    assertThat(marks(dataset, "duplicate")).containsEntry("b", "a");
    Run.of("annotate", dataset, "--duplicates", "--keep=brightness>100").expect(0);
    assertThat(marks(dataset, "duplicate")).isEqualTo(Map.of("b", "-", "c", "b"));
    Run.of("annotate", dataset, "--duplicates", "--keep=duplicate<1")
        .expect(2, "leave that rule out");
    Run.of("annotate", dataset, "--duplicates", "--limit=1").expect(2, "leave --limit out");
  }

  @Test
  void anotherDatasetIsOnlyRead() throws IOException {
    add("train", "seen", SCENE.scaled(54, 72));
    add("train", "own", Footage.scene(2));
    add("train", "own-again", Footage.scene(2));
    add("test", "original", SCENE);
    add("test", "own", Footage.scene(3));
    Path train = make("train");
    Path test = make("test", "--sampler=uniform frames=16", "--encoding=raw", "--format=tfrecord");
    Run.of("annotate", train, "--duplicates", "--against=" + test)
        .expect(0, "leaked: 1 of 3 clips");
    assertThat(marks(train, "leaked"))
        .isEqualTo(Map.of("seen", "original", "own", "-", "own-again", "-"));
    assertThat(test.resolve("_framemill/signatures")).doesNotExist();
    Run.of("inspect", train, "--html=" + folder.resolve("page.html")).expect(0);
    assertThat(folder.resolve("page.html"))
        .content()
        .contains("original.y4m#c0v0p0 · source 72x96");

    Run.of("annotate", test, "--duplicates", "--against=" + train)
        .expect(0, "leaked: 1 of 2 clips");
    Run.of("annotate", train, "--duplicates", "--against=" + train).expect(2, "the dataset itself");
    Path moved = Files.move(test, folder.resolve("moved"));
    Run.of("inspect", train, "--html=" + folder.resolve("page.html")).expect(0);
    Run.of("annotate", train, "--duplicates", "--against=" + moved).expect(2, "pass --overwrite");
    Run.of("annotate", train, "--duplicates", "--against=" + moved, "--overwrite")
        .expect(0, "leaked: 1 of 3 clips");
  }
}
