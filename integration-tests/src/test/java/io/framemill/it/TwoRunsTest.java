package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two runs into one folder of a bucket, where there is no lock. */
class TwoRunsTest {
  private static final int VIDEOS = 4;

  @TempDir Path folder;
  @AutoClose private final FakeS3 s3 = new FakeS3();
  @AutoClose private final FakeStorage gcs = new FakeStorage();
  private final AtomicBoolean overtaken = new AtomicBoolean();
  private final CompletableFuture<Run> second = new CompletableFuture<>();

  TwoRunsTest() throws IOException {}

  @BeforeEach
  void setUp() throws IOException {
    list("old");
  }

  private void list(String caption) throws IOException {
    Written.manifest(
        folder,
        IntStream.range(0, VIDEOS)
            .mapToObj(
                n ->
                    "{'id':'%s','video':'synthetic:black?frames=2&height=4&width=4','caption':'%s'}"
                        .formatted(n, caption))
            .toArray());
  }

  private Run run(String scheme, Object... flags) {
    return Run.job(
        folder.resolve("videos.jsonl"),
        scheme + "://bkt/out",
        "--sampler=first-frame",
        "--targetParallelism=1",
        s3.flag(),
        gcs.flag(),
        flags);
  }

  private Written written(String scheme) {
    return scheme.equals("s3") ? s3.dataset("out") : gcs.dataset("out");
  }

  /** Holds back the next write to a path, for as long as a whole other run takes. */
  private void overtakeAt(String path, String scheme, Object... flags) {
    Consumer<String> hook =
        name -> {
          if (name.contains(path) && !overtaken.getAndSet(true)) {
            second.complete(run(scheme, flags));
          }
        };
    s3.beforeWrite = hook;
    gcs.beforeWrite = hook;
  }

  @ParameterizedTest
  @CsvSource({
    "s3, /turns/, 2, another run is writing",
    "s3, /plans/, 1, another run has started",
    "s3, /receipts/, 1, another run has started",
    "s3, /data/, 1, another run has started",
    "gs, /turns/, 2, another run is writing",
    "gs, /data/, 1, another run has started"
  })
  void whereverOneIsOvertakenItStopsAndEachRowIsThereOnce(
      String scheme, String path, int status, String message) throws IOException {
    overtakeAt(path, scheme);

    run(scheme).expect(status, message);

    second.join().expect(0, "4 videos: 4 ok");
    assertThat(written(scheme).verified().rows()).hasSize(VIDEOS);
  }

  @Test
  void aLateShardDoesNotJoinTheDatasetThatOverwroteItsOwn() throws IOException {
    overtakeAt("/data/", "s3", "--overwrite", "--seed=1");

    run("s3").expect(1, "another run has started");

    second.join().expect(0);
    assertThat(written("s3").verified().rows()).hasSize(VIDEOS);
  }

  @Test
  void twoRefreshesLeaveEachRowOnce() throws IOException {
    run("s3").expect(0);
    list("new");
    overtakeAt("/data/", "s3", "--refresh");

    run("s3", "--refresh").expect(1, "another run has started");

    second.join().expect(0);
    assertThat(written("s3").verified().rows())
        .hasSize(VIDEOS)
        .allMatch(row -> "new".equals(row.header().video().caption()));
  }

  @Test
  void aRevokedShardThatItsRunDidNotLiveToRemoveGoesWithTheNextRun() throws IOException {
    overtakeAt("/data/", "s3");
    s3.fail("DELETE out/data/.*", 403, "AccessDenied");
    run("s3").expect(1);
    assertThat(written("s3").rows()).hasSize(VIDEOS + 1);

    run("s3").expect(0, "4 videos already written");
    assertThat(written("s3").verified().rows()).hasSize(VIDEOS);
  }

  @Test
  void aRunThatDiedIsResumedWithItsShards() throws IOException {
    s3.fail("PUT out/data/.*-00002\\.parquet.*", 403, "AccessDenied");
    run("s3").expect(1);
    List<FileInfo> before = written("s3").shards();

    run("s3").expect(0, "4 videos: 4 ok");
    assertThat(written("s3").verified().shards()).containsAll(before).hasSize(VIDEOS);
  }

  @Test
  void aCloudStorageServerThatIgnoresTheConditionIsRefused() {
    gcs.ignoresConditions = true;
    run("gs").expect(2, "ignores conditional writes");
    assertThat(gcs.objects).isEmpty();
  }
}
