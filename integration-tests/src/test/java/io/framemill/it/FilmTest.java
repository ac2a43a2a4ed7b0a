package io.framemill.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.internal.Hashes;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long video under {@code shots}, which many pieces share. */
class FilmTest {
  private static final Object[] FLAGS = {
    "--sampler=shots frames=9 per_shot=all",
    "--keep=brightness>=16",
    "--measure=motion",
    "--sidecars"
  };
  private static final String SMALL_SHARDS = "--shardMiB=1";

  @TempDir Path folder;
  private Path film;
  private Written written;

  @BeforeEach
  void setUp() throws Exception {
    film = Files.createDirectory(folder.resolve("in")).resolve("film.mp4");
    written = Written.at(folder.resolve("out"));
    shoot(1, 40);
  }

  private void shoot(long seed, int shots) throws Exception {
    Random random = new Random(seed);
    Reels.writeFilm(
        film,
        Stream.generate(
                () ->
                    List.of("moving:", "frozen:", "black:").get(random.nextInt(3))
                        + (5 + random.nextInt(50)))
            .limit(shots)
            .collect(joining(" ")));
  }

  private static byte[] withHole(byte[] sound) {
    byte[] damaged = sound.clone();
    Arrays.fill(damaged, sound.length / 2, sound.length / 2 + 500, (byte) 0);
    return damaged;
  }

  private Run run(Object... flags) {
    return Run.job(film.getParent(), written.dataset().root(), FLAGS, flags);
  }

  private Written inOnePass() throws IOException {
    Written whole = Written.at(Files.createTempDirectory(folder, "whole"));
    Run.job(film.getParent(), whole.dataset().root(), FLAGS).expect(0);
    assertThat(whole.shards()).hasSize(1);
    return whole;
  }

  private void assertIsAsInOnePass() throws IOException {
    Written whole = inOnePass();
    assertThat(written.verified().contents()).isEqualTo(whole.contents());
    assertThat(written.ledger())
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*shards")
        .isEqualTo(whole.ledger());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--fuse=false"})
  void piecesGiveTheRowsAndTheLineOfOnePassAndALostShardCostsOnlyItself(String flag)
      throws IOException {
    run(SMALL_SHARDS, flag).expect(0, "1 ok");
    List<FileInfo> shards = new ArrayList<>(written.shards());
    assertThat(shards).hasSizeGreaterThan(5).allMatch(shard -> shard.size() < 3 << 20);
    Files.delete(Path.of(shards.remove(4).location()));
    Files.delete(Path.of(shards.remove(1).location()));
    run(flag).expect(0, "1 ok");
    assertThat(written.shards()).containsAll(shards);
    assertIsAsInOnePass();
    run().expect(0, "Plan: 0 videos");
  }

  @Test
  void damageCostsOnlyThePiecesThatReadIt() throws IOException {
    List<String> sound = inOnePass().digest();
    byte[] bytes = Files.readAllBytes(film);
    byte[] damaged = withHole(bytes);
    Files.write(film, damaged);
    run(SMALL_SHARDS, Run.MAY_FAIL).expect(0, "1 partial", "the piece from ");
    assertThat(written.verified().digest())
        .isSubsetOf(sound)
        .hasSizeBetween(sound.size() / 2, sound.size() - 1);
    Run.of("export", written.dataset().root(), folder.resolve("clips"))
        .expect(0, "lacks some clips of 1 video");
    Files.write(film, bytes);
    run("--refresh", SMALL_SHARDS).expect(0, "1 ok");
    assertIsAsInOnePass();

    Files.write(film, damaged);
    for (int again = 0; again < 2; again++) {
      run("--refresh").expect(1, "1 stale");
      assertThat(written.verified().digest()).isEqualTo(sound);
    }
  }

  @Test
  void anotherFilmThatIsDamagedReplacesNoRow() throws Exception {
    run(SMALL_SHARDS).expect(0);
    List<FileInfo> before = written.shards();
    shoot(2, 44);
    Files.write(film, withHole(Files.readAllBytes(film)));
    run("--refresh", SMALL_SHARDS).expect(1, "1 stale", "the piece from ", "Its earlier rows stay");
    assertThat(written.verified().shards()).isEqualTo(before);
    shoot(1, 40);
    run().expect(0, "Plan: 0 videos", "1 ok");
  }

  @Test
  void aRefreshFollowsItsTextAndAnyNewLength() throws Exception {
    run(SMALL_SHARDS).expect(0);
    Files.writeString(film.resolveSibling("film.txt"), "waves");
    run("--refresh").expect(0, "Plan: 0 videos", "new text for 1 video");
    for (int shots : new int[] {50, 5, 30}) {
      shoot(shots, shots);
      run("--refresh", SMALL_SHARDS).expect(0, "1 ok");
      assertIsAsInOnePass();
    }
  }

  @Test
  void stagedOnFlinkABucketGrowsAsALocalFolderDoes() throws Exception {
    try (FakeS3 s3 = new FakeS3()) {
      s3.put(
          "in/a.mp4", Files.readAllBytes(Reels.write(film.resolveSibling("a.mp4"), "moving:10")));
      Run.job("s3://bkt/in", "s3://bkt/out", FLAGS, s3.flag()).expect(0);
      s3.put("in/film.mp4", Files.readAllBytes(film));
      Run.job(
              "s3://bkt/in",
              "s3://bkt/out",
              FLAGS,
              SMALL_SHARDS,
              s3.flag(),
              "--runner=FlinkRunner",
              "--fuse=false")
          .expect(0, "2 ok");
      run().expect(0);
      assertThat(s3.dataset("out").verified().digest()).isEqualTo(written.digest());
      assertThat(s3.dataset("out").ledger().get("film.mp4").dropped())
          .isNotEmpty()
          .isEqualTo(written.ledger().get("film.mp4").dropped());
    }
  }

  /** Each change to a store is atomic, so the states between them are all that a kill can leave. */
  @Test
  void afterAKillAtAnyMomentOfARefreshAnotherGivesWhatOnePassDoes() throws Exception {
    shoot(3, 24);
    List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
    try (FakeS3 s3 = new FakeS3()) {
      Run.job(film.getParent(), "s3://bkt/out", FLAGS, SMALL_SHARDS, s3.flag()).expect(0);
      shoot(4, 28);
      s3.afterChange = () -> states.add(new TreeMap<>(s3.objects));
      Run.job(film.getParent(), "s3://bkt/out", FLAGS, SMALL_SHARDS, s3.flag(), "--refresh")
          .expect(0);
    }
    Written whole = inOnePass();
    Set<List<String>> seen = new HashSet<>();
    for (Map<String, FakeS3.Stored> state : states) {
      if (seen.add(
          state.keySet().stream().filter(key -> key.matches(".*/(data|receipts)/.*")).toList())) {
        written = Written.at(FakeS3.restore(state, folder).resolve("out"));
        run("--refresh").expect(0, "1 ok");
        assertThat(written.verified().contents()).isEqualTo(whole.contents());
      }
    }
    assertThat(seen).hasSizeGreaterThan(10);
  }

  @Test
  void aPersonsWorkFollowsClipsThatAreNowNumberedByTheirFrames() throws Exception {
    Reels.writeFilm(film, "moving:700");
    Path clips = folder.resolve("clips");
    Function<String, Run> export =
        detector -> {
          Run.job(
                  film.getParent(),
                  written.dataset().root(),
                  "--sampler=shots frames=20 per_shot=3 detector=" + detector,
                  "--encoding=mp4",
                  "--overwrite")
              .expect(0);
          return Run.of("export", written.dataset().root(), clips);
        };
    export.apply("none").expect(0);
    String stem = "Film-" + Hashes.hex("film.mp4");
    Files.writeString(clips.resolve(stem + "-c0001v0.txt"), "mine");
    Files.delete(clips.resolve(stem + "-c0002v0.mp4"));
    Path metadata = clips.resolve("metadata.jsonl");
    Files.writeString(metadata, Files.readString(metadata).replaceFirst("\\{", "{\"rating\":5,"));

    export.apply("thorough").expect(0, "1 edited caption, 1 deleted clip");

    assertThat(new Exported(clips).lines())
        .extracting(
            line -> line.get("video").asText(),
            line -> line.get("caption").asText(),
            line -> line.path("rating").asInt())
        .containsExactly(
            tuple(stem + "-c0000000v0.mp4", "", 5), tuple(stem + "-c0000020v0.mp4", "mine", 0));
  }
}
