package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Changes footage at random, between runs that may be killed and exports that a person works in.
 * Whatever happened, a last refresh has to give what a new run does, and the person's work stays.
 */
class ModelTest {
  private static final int ROUNDS = 8;
  private static final Object[] FLAGS = {
    "--sampler=shots detector=none frames=2 fps=25 per_shot=all",
    "--resize=fixed height=16 width=16",
    "--encoding=mp4",
    "--sidecars"
  };

  @TempDir Path folder;
  @AutoClose private final FakeS3 s3 = new FakeS3();
  private Random random;
  private Path in;
  private Exported clips;
  private int names;

  // The model: each video's caption, and what a person did to the exported clips.
  private final SortedMap<String, String> footage = new TreeMap<>();
  private final Set<String> broken = new TreeSet<>();
  private final Map<String, String> edited = new HashMap<>();
  private final Set<String> deleted = new HashSet<>();

  ModelTest() throws IOException {}

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void anyHistoryEndsAsANewRunDoes(long seed) throws IOException {
    random = new Random(seed);
    in = Files.createDirectory(folder.resolve("in"));
    clips = new Exported(folder.resolve("clips"));
    // More than a small job has shards, so that some share one.
    for (int video = 0; video < 24; video++) {
      put(newName());
    }
    run().expect(0);
    exportAndWork();

    for (int round = 0; round < ROUNDS; round++) {
      for (int change = 0; change < 5; change++) {
        changeFootage();
      }
      Object[] flags = {"--refresh=" + (random.nextInt(4) > 0), "--prune=" + random.nextBoolean()};
      if (random.nextBoolean()) {
        runAndKill(flags);
      } else {
        assertThat(run(flags).status()).isIn(0, 1);
        assertThat(s3.dataset("set").verified().ledger().keySet())
            .containsAll(footage.keySet().stream().filter(name -> !broken.contains(name)).toList());
        exportAndWork();
      }
      assertThat(s3.dataset("set").rows())
          .extracting(row -> row.header().id())
          .doesNotHaveDuplicates();
    }

    for (String name : List.copyOf(broken)) {
      put(name);
    }
    run("--refresh", "--prune").expect(0);
    assertIsAsIfNew();
  }

  private void assertIsAsIfNew() throws IOException {
    Run.job(in, folder.resolve("new"), FLAGS).expect(0);
    Written fresh = Written.at(folder.resolve("new"));
    assertThat(s3.dataset("set").verified().contents()).isEqualTo(fresh.contents());
    assertThat(s3.dataset("set").statuses()).isEqualTo(fresh.statuses());

    export();
    Map<String, String> captions = new TreeMap<>(footage);
    captions.replaceAll(edited::getOrDefault);
    captions.keySet().removeAll(deleted);
    assertThat(clips.captions()).isEqualTo(captions);
    Exported anew = new Exported(folder.resolve("new clips"));
    Run.of("export", folder.resolve("new"), anew.folder()).expect(0);
    List<JsonNode> kept = new ArrayList<>(anew.lines());
    kept.removeIf(
        line ->
            deleted.stream()
                .anyMatch(video -> clips.file(video, "mp4").endsWith(line.get("video").asText())));
    assertThat(clips.lines()).hasSameSizeAs(kept);
    for (JsonNode line : kept) {
      String name = line.get("video").asText();
      assertThat(clips.folder().resolve(name)).hasSameBinaryContentAs(anew.folder().resolve(name));
    }
    edited.forEach((video, text) -> assertThat(clips.file(video, "txt")).hasContent(text));
  }

  /** Broken footage must not keep a round from pruning. */
  private Run run(Object... flags) {
    return Run.job(
        in,
        "s3://bkt/set",
        FLAGS,
        s3.flag(),
        flags,
        broken.isEmpty() ? new Object[0] : Run.MAY_FAIL);
  }

  /** Each change to a store is atomic, so a kill leaves one of the states between them. */
  private void runAndKill(Object... flags) {
    List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
    s3.afterChange =
        () -> {
          if (s3.objects.keySet().stream().noneMatch(key -> key.contains("/tmp/"))) {
            states.add(new TreeMap<>(s3.objects));
          }
        };
    run(flags);
    s3.afterChange = () -> {};
    s3.objects.clear();
    s3.objects.putAll(states.get((int) (random.nextDouble() * states.size())));
  }

  private String newName() {
    return names++ + ".y4m";
  }

  private Path captionOf(String video) {
    return in.resolve(video.replace(".y4m", ".txt"));
  }

  private void put(String video) throws IOException {
    Files.write(in.resolve(video), Packed.grey(random.nextInt(7), 2 + random.nextInt(5)));
    broken.remove(video);
    describe(video);
  }

  private void describe(String video) throws IOException {
    footage.put(video, random.nextInt(5) == 0 ? "" : "caption " + random.nextInt(1000));
    Files.writeString(captionOf(video), footage.get(video));
  }

  private <T> T pick(Collection<T> some) {
    return List.copyOf(some).get(random.nextInt(some.size()));
  }

  private void changeFootage() throws IOException {
    String video = pick(footage.keySet());
    switch (random.nextInt(7)) {
      case 0 -> put(newName());
      // Perhaps one that was removed, and perhaps pruned.
      case 1 -> put(random.nextInt(names) + ".y4m");
      case 2 -> put(video);
      case 3 -> describe(video);
      case 4 -> {
        Files.writeString(in.resolve(video), "half a download");
        broken.add(video);
      }
      case 5 -> move(video, newName());
      default -> {
        Files.delete(in.resolve(video));
        footage.remove(video);
        broken.remove(video);
      }
    }
  }

  private void move(String from, String to) throws IOException {
    Files.move(in.resolve(from), in.resolve(to));
    Files.move(captionOf(from), captionOf(to));
    footage.remove(from);
    // With its old caption, it might take a person's work along.
    describe(to);
    if (broken.remove(from)) {
      broken.add(to);
    }
  }

  private void export() {
    Run.of("export", "s3://bkt/set", clips.folder(), s3.flag()).expect(0);
  }

  private void exportAndWork() throws IOException {
    export();
    String video = pick(clips.captions().keySet());
    if (random.nextInt(3) == 0) {
      Files.delete(clips.file(video, "mp4"));
      deleted.add(video);
    } else {
      edited.put(video, "edit " + random.nextInt(1000));
      Files.writeString(clips.file(video, "txt"), edited.get(video));
    }
  }
}
