package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.flags.Flags;
import io.framemill.internal.flags.VideoFlags;
import io.framemill.internal.row.Row;
import io.framemill.internal.settings.ClipSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteStorageTest {
  @TempDir Path folder;
  @AutoClose private final FakeStorage storage = new FakeStorage();
  private final byte[] video = Files.readAllBytes(Run.SAMPLES.resolve("zoom.mp4"));

  RemoteStorageTest() throws IOException {}

  private String address(String scheme, String name) {
    return scheme.equals("gs")
        ? "gs://bkt/" + name
        : storage.url() + "/" + scheme + "/" + name + "?X-Goog-Signature=s3cret";
  }

  @Test
  void aBucketServesAsInputAndOutputAndResumes() throws IOException {
    Path local = Files.createDirectories(folder.resolve("in/sub dir"));
    for (String name :
        List.of(
            "a.mp4",
            "b #%.MP4",
            "c.mp4",
            "sub dir/d.mp4",
            "sub dir/e.mp4",
            "notes.txt",
            ".hidden.mp4")) {
      storage.put("in/" + name, video);
      Files.write(local.resolveSibling(name), video);
    }
    Run.job("gs://bkt/in/*.mp4", "gs://bkt/out", Run.SMALL, storage.flag())
        .expect(0, "2 videos: 2 ok");
    Run.job("gs://bkt/in", "gs://bkt/out", Run.SMALL, storage.flag())
        .expect(0, "2 videos already written", "5 videos: 5 ok");
    Run.job(local.getParent(), folder.resolve("out"), Run.SMALL).expect(0);
    assertThat(storage.dataset("out").digest())
        .isEqualTo(Written.at(folder.resolve("out")).digest());
    Run.of("verify", "gs://bkt/out", storage.flag()).expect(0);
    storage.put("in/a.mp4", Files.readAllBytes(Run.VIDEOS.resolve("sound/h264.mp4")));
    storage.put("lists/one.csv", "video\n../in/a.mp4\n".getBytes(UTF_8));
    Run.job("gs://bkt/in", "gs://bkt/out", Run.SMALL, storage.flag()).expect(1, "1 stale");
    Run.job("gs://bkt/lists/one.csv", "gs://bkt/out", Run.SMALL, storage.flag(), "--overwrite")
        .expect(0, "1 video: 1 ok");
    assertThat(storage.dataset("out").verified().shards()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gs", "ranges"})
  void oneClipOfALargeFileFetchesLittleOfIt(String scheme) throws IOException {
    Path large = LargeVideo.write(folder.resolve("large.mp4"));
    storage.put("large.mp4", Files.readAllBytes(large));
    Path videos =
        Written.manifest(
            folder, "{'id':'v','video':'" + address(scheme, "large.mp4") + "','start':100}");
    Run.job(videos, folder.resolve("remote"), Run.SMALL, storage.flag()).expect(0, "1 ok");
    assertThat(storage.bytesServed.get()).isLessThan(Files.size(large) / 10);
    Run.job(
            Written.manifest(folder, "{'id':'v','video':'large.mp4','start':100}"),
            folder.resolve("local"),
            Run.SMALL)
        .expect(0);
    assertThat(Written.at(folder.resolve("remote")).digest())
        .isEqualTo(Written.at(folder.resolve("local")).digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gs", "ranges", "whole"})
  void faultsAreRetriedThenFailAsIoAndNoQueryIsKept(String scheme) throws IOException {
    List<String> names = List.of("flaky", "down", "gone", "forbidden");
    List.of("flaky", "down", "forbidden").forEach(name -> storage.put(name, video));
    storage.fail("flaky", 429, 503, 200, FakeStorage.CUT, 500, FakeStorage.CUT);
    storage.fail("down", Collections.nCopies(100, 503).toArray(Integer[]::new));
    storage.fail("forbidden", 403, 403);
    Path out = folder.resolve("out");
    Run run =
        Run.job(
                Written.manifest(
                    folder, names.stream().map(name -> address(scheme, name)).toArray()),
                out,
                Run.SMALL,
                storage.flag(),
                "--maxFailedFraction=1")
            .expect(0);
    Map<String, String> statuses = Written.at(out).verified().statuses();
    assertThat(
            names.stream()
                .map(name -> statuses.get(address(scheme, name).replaceFirst("\\?.*", ""))))
        .containsExactly("ok", "failed io", "failed missing", "failed io");
    assertThat(storage.faults.get("forbidden")).as("a refusal is not retried").hasSize(1);
    assertThat(run.err()).doesNotContain("s3cret");
    try (Stream<Path> files = Files.walk(out)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file -> assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("s3cret"));
    }
  }

  @Test
  void objectsMayBeStoredCompressedAndABucketMayThrottleForLong() throws IOException {
    storage.putZipped("list.csv", "video\nzipped.mp4\nbusy.mp4\n".getBytes(UTF_8));
    storage.putZipped("zipped.mp4", video);
    storage.put("busy.mp4", video);
    storage.fail("busy.mp4", Collections.nCopies(10, 429).toArray(Integer[]::new));
    Run.job("gs://bkt/list.csv", folder.resolve("out"), Run.SMALL, storage.flag())
        .expect(0, "2 ok");
    List<Row> rows = Written.at(folder.resolve("out")).rows();
    assertThat(rows.get(0).pixels()).isEqualTo(rows.get(1).pixels());
    Run.job(storage.url() + "/ranges/list.csv", folder.resolve("web"), Run.SMALL).expect(0, "2 ok");
  }

  @Test
  void aRemotePluginIsFetchedAndLoadedOnceForEachVersion() throws IOException {
    byte[] jar = Files.readAllBytes(Traps.jar(folder.resolve("traps.jar")));
    VideoFlags flags =
        Flags.parse(
            new VideoFlags(), List.of(Run.SMALL, "--plugins=gs://bkt/traps.jar", storage.flag()));
    storage.put("traps.jar", jar);
    ClipSettings first = flags.settings();
    assertThat(flags.settings().catalog()).isSameAs(first.catalog());
    assertThat(storage.bytesServed).hasValue(jar.length);
    storage.put("traps.jar", jar);
    assertThat(flags.settings().catalog()).isNotSameAs(first.catalog());
  }

  @ParameterizedTest
  @CsvSource({"12, 4, 3.5", "1, 32, 2.5"})
  void aFileWithoutAnIndexIsFetchedFewTimes(int rows, int frames, double most) throws IOException {
    byte[] once = Files.readAllBytes(Run.VIDEOS.resolve("sound/h264.ts"));
    ByteBuffer all = ByteBuffer.allocate(100 * once.length);
    while (all.hasRemaining()) {
      all.put(once);
    }
    storage.put("a.ts", all.array());
    Object[] list =
        IntStream.range(0, rows)
            .mapToObj(
                n ->
                    "{'video':'%s','start':%s,'end':%s}"
                        .formatted(address("ranges", "a.ts"), 15 * n, rows == 1 ? 199 : 15 * n + 4))
            .toArray();
    Run.job(
            Written.manifest(folder, list),
            folder.resolve("out"),
            "--sampler=uniform frames=" + frames,
            "--resize=fixed height=16 width=16")
        .expect(0, rows + " ok");
    assertThat((double) storage.bytesServed.get()).isLessThan(most * all.capacity());
  }
}
