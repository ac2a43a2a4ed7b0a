package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every store that can be written. A subclass names the store. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreContract {
  private static final byte[] LARGE = noise(17 << 20);

  private String folder;

  /** Returns an empty folder. */
  abstract String root();

  abstract Storage storage();

  /** Returns the flags that lead a command to the store. */
  Object[] flags() {
    return new Object[0];
  }

  /** Returns the keys of uploads that were begun and are still kept. */
  List<String> unfinishedUploads() {
    return List.of();
  }

  static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  @BeforeEach
  void chooseFolder(TestInfo test) {
    folder = root() + "/" + test.getTestMethod().orElseThrow().getName();
  }

  String at(String name) {
    return folder + "/" + name;
  }

  private void put(String name, byte[] bytes) throws IOException {
    storage().write(at(name), out -> out.write(bytes));
  }

  private byte[] get(String name) throws IOException {
    try (InputStream in = storage().read(storage().find(at(name)))) {
      return in.readAllBytes();
    }
  }

  Draft draft(String name, Draft.Mode mode) throws IOException {
    return storage().draft(at(name), at("tmp"), mode);
  }

  @Test
  void findsListsAndRemovesFiles() throws IOException {
    List<String> shown =
        List.of("a b+é%20#.txt", "b", "c/d", "c/e/f", "c/g", "c/h", "c/i", "empty");
    for (String name : Run.words(shown.toArray(), ".hidden", "c/.git/x")) {
      put(name, name.equals("empty") ? new byte[0] : name.getBytes(UTF_8));
    }
    List<FileInfo> all = new ArrayList<>();
    storage().list(folder, Storage.ANY_DEPTH, all::add, subfolder -> {});

    assertThat(all).extracting(FileInfo::location).isEqualTo(shown.stream().map(this::at).toList());
    for (FileInfo listed : all) {
      assertThat(storage().stat(listed.location())).contains(listed);
    }
    assertThat(storage().list(folder))
        .extracting(FileInfo::name)
        .containsExactly(shown.get(0), "b", "empty");
    assertThat(get(shown.get(0))).asString(UTF_8).isEqualTo(shown.get(0));
    assertThat(get("empty")).isEmpty();
    assertThat(storage().find(at("c")).folder()).isTrue();
    assertThat(storage().stat(at("a"))).isEmpty();
    assertThat(storage().list(at("absent"))).isEmpty();

    storage().delete(at("b"));
    storage().delete(at("b"));
    assertThat(storage().stat(at("b"))).isEmpty();
  }

  @Test
  void readsAnyRangeOfTheVersionThatWasLookedAt() throws IOException {
    byte[] bytes = noise(1 << 20);
    put("file", bytes);
    FileInfo seen = storage().find(at("file"));
    assertReadsRanges(storage(), seen, bytes);

    put("file", noise(1 << 19));
    assertThatThrownBy(
            () -> storage().openUnchanged(seen, Traffic.IGNORED).read(ByteBuffer.allocate(1)))
        .hasMessageContaining("while it was being read");
  }

  static void assertReadsRanges(Storage storage, FileInfo file, byte[] bytes) throws IOException {
    try (SeekableByteChannel channel = storage.open(file)) {
      for (int start : new int[] {bytes.length - 10, 0, bytes.length / 2, bytes.length}) {
        assertThat(Channels.newInputStream(channel.position(start)).readNBytes(200_000))
            .isEqualTo(Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + 200_000)));
      }
    }
  }

  @Test
  void aDraftIsInvisibleUntilItIsPublishedAndTheFirstWins() throws IOException {
    assertThat(storage().keepsExisting(at("tmp"))).isTrue();
    try (Draft slow = draft("x", Draft.Mode.KEEP_EXISTING);
        Draft abandoned = draft("y", Draft.Mode.KEEP_EXISTING)) {
      slow.stream().write(LARGE);
      abandoned.stream().write(LARGE);
      assertThat(storage().list(folder)).isEmpty();
      assertThat(Draft.fill(draft("x", Draft.Mode.KEEP_EXISTING), out -> out.write(1))).isTrue();
      assertThat(Draft.fill(draft("x", Draft.Mode.KEEP_EXISTING), out -> out.write(2))).isFalse();
      assertThat(slow.publish()).isFalse();
    }
    assertThat(get("x")).containsExactly(1);
    assertThat(storage().list(folder)).hasSize(1);
    assertThat(storage().list(at("tmp"))).isEmpty();
    assertThat(unfinishedUploads()).isEmpty();

    assertThat(Draft.fill(draft("x", Draft.Mode.REPLACE), out -> out.write(LARGE))).isTrue();
    assertThat(Arrays.equals(get("x"), LARGE)).isTrue();
  }

  @Test
  void aJobThatAddsAndRefreshesIsKilledAndGoesOn(@TempDir Path local) throws Exception {
    Written written = new Written(new Dataset(storage(), at("out")));
    Object[] job = {
      "run",
      "--input=" + at("list.jsonl"),
      "--output=" + at("out"),
      "--sampler=uniform frames=2",
      "--plugins=" + at("traps.jar"),
      "--refresh",
      flags()
    };
    put("traps.jar", Files.readAllBytes(Traps.jar(local.resolve("traps.jar"))));
    put("a.mp4", Files.readAllBytes(Run.SAMPLES.resolve("zoom.mp4")));
    Path armed = local.resolve("armed");
    list(3, "old", "'trap://hang/0" + armed + "'");
    Run.of(job).expect(0, "4 videos: 4 ok");
    List<FileInfo> old = written.shards();

    // The trap is decoded again, and hangs; so the job is killed with an old shard half replaced.
    list(6, "new", "'trap://hang/0" + armed + "','end':4");
    killOnce(
        job,
        armed,
        () -> written.shards().stream().filter(shard -> !old.contains(shard)).count() >= 4);
    assertThat(written.rows())
        .extracting(row -> row.header().id())
        .doesNotHaveDuplicates()
        .contains("0#c0v0p0", "1#c0v0p0", "2#c0v0p0", "trap#c0v0p0");
    assertThat(written.rows())
        .extracting(row -> row.header().video().caption())
        .contains("old", "new");
    List<FileInfo> committed =
        written.shards().stream().filter(shard -> !old.contains(shard)).toList();
    // As a process leaves it that dies within a large shard.
    written.dataset().draft(at("out/data/lost"), Draft.Mode.KEEP_EXISTING).stream().write(LARGE);

    Run.of(job).expect(0, "7 videos: 7 ok");
    assertThat(written.verified().rows())
        .hasSize(7)
        .extracting(row -> row.header().video().caption())
        .containsOnly("new");
    assertThat(written.shards())
        .containsAll(committed)
        .extracting(FileInfo::name)
        .containsAll(old.stream().map(FileInfo::name).toList());
    assertThat(unfinishedUploads()).isEmpty();
  }

  @Test
  void anAnnotateIsKilledAndGoesOn(@TempDir Path local) throws Exception {
    Written written = new Written(new Dataset(storage(), at("out")));
    for (int grey = 1; grey <= 3; grey++) {
      put("in/" + grey + ".y4m", Packed.grey(grey));
    }
    Run.job(at("in"), at("out"), "--sampler=all", flags()).expect(0);
    Path armed = local.resolve("armed");
    try (CaptionServer server = new CaptionServer()) {
      server.reply =
          grey -> {
            if (server.greys.indexOf(grey) == 2 && Files.exists(armed)) {
              Assertions.assertDoesNotThrow(
                  () -> {
                    Files.writeString(armed, "hanging");
                    Run.await("the kill", () -> Files.notExists(armed));
                  });
            }
            return CaptionServer.usual(grey);
          };
      Object[] words = {"annotate", at("out"), server.flag(""), flags()};
      killOnce(words, armed, () -> storage().list(at("out/columns/caption")).size() == 3);
      Run.of(words).expect(0, "Plan: 1 clip");
      assertThat(server.greys).hasSize(4);
    }
    assertThat(written.verified().column("caption").values())
        .containsExactly("grey 1", "grey 2", "grey 3");
  }

  private void list(int videos, String caption, String trap) throws IOException {
    String rows =
        Stream.concat(
                IntStream.range(0, videos)
                    .mapToObj(
                        n ->
                            "'id':'"
                                + n
                                + "','video':'"
                                + (n == 0 ? "a.mp4" : "trap://none/0")
                                + "'"),
                Stream.of("'id':'trap','video':" + trap))
            .map(row -> "{" + row + ",'caption':'" + caption + "'}\n")
            .collect(joining());
    put("list.jsonl", rows.replace('\'', '"').getBytes(UTF_8));
  }

  private static void killOnce(Object[] words, Path armed, Callable<Boolean> condition)
      throws Exception {
    Files.createFile(armed);
    Path log = armed.resolveSibling("log");
    Process process =
        Run.command(words).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      Run.await(
          "the job to hang",
          () -> {
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            Thread.sleep(100);
            return Files.size(armed) > 0 && condition.call();
          });
    } finally {
      process.destroyForcibly().waitFor();
      Files.delete(armed);
    }
  }
}
