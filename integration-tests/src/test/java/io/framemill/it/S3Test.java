package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to S3, beyond {@link StoreContract}. */
class S3Test {
  private static final byte[] TWO_PARTS = StoreContract.noise(9 << 20);
  private static final String COMPLETION = "POST x\\?uploadId.*";

  @TempDir Path folder;
  @AutoClose private final FakeS3 s3 = new FakeS3();
  private final Storage storage = s3.storage();

  S3Test() throws IOException {
    s3.put("in/a.mp4", Files.readAllBytes(Run.SAMPLES.resolve("zoom.mp4")));
  }

  private boolean put(byte[] bytes, Draft.Mode mode) throws IOException {
    return Draft.fill(storage.draft("s3://bkt/x", "s3://bkt/tmp", mode), out -> out.write(bytes));
  }

  @Test
  void faultsThatPassAreRetriedInEveryKindOfRequest() throws IOException {
    s3.fail("POST x\\?uploads", 503, "SlowDown");
    s3.fail("PUT x\\?partNumber=2.*", 400, "RequestTimeout");
    s3.fail(COMPLETION, 200, "InternalError");
    s3.fail("HEAD x.*", 500, "");
    s3.fail("GET \\?list-type.*", 503, "SlowDown");
    IntStream.range(0, 10).forEach(n -> s3.fail("GET x.*", 503, "SlowDown"));
    s3.fail("PUT x\\?", 409, "ConditionalRequestConflict");

    assertThat(put(TWO_PARTS, Draft.Mode.KEEP_EXISTING)).isTrue();
    assertThat(Arrays.equals(storage.read(storage.find("s3://bkt/x")).readAllBytes(), TWO_PARTS))
        .isTrue();
    assertThat(storage.list("s3://bkt")).hasSize(1);
    storage.delete("s3://bkt/x");
    assertThat(put(new byte[1], Draft.Mode.KEEP_EXISTING)).isTrue();
    assertThat(s3.faults).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aWriteWhoseAnswerWasLostKnowsItsOwnObject(Draft.Mode mode) throws IOException {
    for (byte[] bytes : List.of(new byte[1], TWO_PARTS)) {
      s3.objects.clear();
      s3.faults.add(new FakeS3.Fault("PUT x\\?|" + COMPLETION, 500, "InternalError", true));
      assertThat(put(bytes, mode)).isTrue();
      assertThat(s3.faults).isEmpty();
    }
  }

  @Test
  void anUploadThatAConflictHasSpoiltFailsAndIsAborted() {
    s3.fail(COMPLETION, 409, "ConditionalRequestConflict");
    s3.fail(COMPLETION, 404, "NoSuchUpload");
    assertThatThrownBy(() -> put(TWO_PARTS, Draft.Mode.KEEP_EXISTING))
        .hasMessageContainingAll("s3://bkt/x", "NoSuchUpload");
    assertThat(s3.uploads).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PUT", "POST"})
  void aServerThatIgnoresTheConditionIsRefusedOnEveryRunner(String method) throws IOException {
    s3.unconditional = Set.of(method);
    Object[] cluster = {
      "--runner=FlinkRunner", "--flinkMaster=127.0.0.1:" + Run.freePort(), "--parallelism=1"
    };

    for (Object[] runner : List.of(cluster, new Object[0])) {
      Run.job("s3://bkt/in", "s3://bkt/out", Run.SMALL, s3.flag(), runner)
          .expect(2, "ignores conditional writes", "could double rows");
      assertThat(s3.objects).containsOnlyKeys("in/a.mp4");
    }
  }

  @Test
  void onlyTheDatasetsOwnUploadsAreAbortedAndARefusalIsOnlyNoted() throws IOException {
    for (String key : List.of("out/data/lost", "out/val/data/running", "outer/data/running")) {
      s3.uploads.put(key, new FakeS3.Upload(key, "", new TreeMap<>()));
    }
    s3.fail("GET \\?uploads.*", 403, "AccessDenied");
    Run.job("s3://bkt/in", "s3://bkt/out", Run.SMALL, s3.flag())
        .expect(0, "unfinished uploads", "lifecycle rule");
    assertThat(s3.uploads).hasSize(3);

    Run.job("s3://bkt/in", "s3://bkt/out", Run.SMALL, s3.flag()).expect(0, "already written");
    assertThat(s3.uploads).containsOnlyKeys("out/val/data/running", "outer/data/running");
  }

  @Test
  void refusalsNameTheirCauseAndTheWayOut() throws IOException {
    Run.job("s3://bkt/in", "s3://other/out", Run.SMALL, s3.flag())
        .expect(1, "s3://other/out", "NoSuchBucket; create the bucket");
    Run.job("s3://bkt/in", folder, Run.SMALL, "--s3Endpoint=localhost:9000")
        .expect(2, "--s3Endpoint must be a URL");

    Run.job("s3://bkt/in", "s3://", Run.SMALL, s3.flag()).expect(2, "s3://BUCKET");

    s3.put("in/cold.mp4", new byte[1]);
    s3.fail("GET in/cold.mp4.*", 403, "InvalidObjectState");
    Path list = Written.manifest(folder, "s3://bkt/in/cold.mp4", "s3://bkt/in/gone.mp4");
    Run.job(list, folder.resolve("out"), Run.SMALL, s3.flag(), Run.MAY_FAIL)
        .expect(0, "restore it first");
    assertThat(Written.at(folder.resolve("out")).statuses().values())
        .containsExactlyInAnyOrder("failed io", "failed missing");
  }
}
