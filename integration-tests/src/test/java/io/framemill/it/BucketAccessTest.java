package io.framemill.it;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Buckets that are public, that the caller pays for, or of which a policy opens one folder. */
class BucketAccessTest {
  private static final String FIRST = "--sampler=first-frame";

  @TempDir Path out;
  private final FakeS3 s3 = new FakeS3();

  BucketAccessTest() throws IOException {
    s3.put("in/a.y4m", Packed.grey(1));
  }

  @AfterEach
  void stop() {
    s3.close();
  }

  @Test
  void aPolicyForOneFolderIsEnough() {
    s3.forbids = (key, headers) -> !key.matches("(in|out)/.*");
    Run.job("s3://bkt/in", "s3://bkt/out", FIRST, s3.flag()).expect(0, "1 ok");
    Run.job("s3://bkt/other", out, FIRST, s3.flag())
        .expect(1, "403 AccessDenied (The policy says no)");
  }

  @Test
  void theRequesterPaysOnlyWhenAskedTo() {
    s3.forbids =
        (key, headers) ->
            !"requester".equals(headers.getFirst("x-amz-request-payer"))
                || !headers.getFirst("Authorization").contains("x-amz-request-payer");
    Run.job("s3://bkt/in", out, FIRST, s3.flag()).expect(1, "--s3RequesterPays");
    Run.job("s3://bkt/in", out, FIRST, s3.flag(), "--s3RequesterPays").expect(0, "1 ok");
  }

  @Test
  void aPublicBucketNeedsNoCredentials() throws Exception {
    s3.forbids = (key, headers) -> headers.containsKey("Authorization");
    ProcessBuilder job =
        Run.command("run", "--input=s3://bkt/in", "--output=" + out, FIRST, s3.flag());
    job.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    job.environment()
        .putAll(
            Map.of(
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_CONFIG_FILE",
                "/dev/null",
                "AWS_SHARED_CREDENTIALS_FILE",
                "/dev/null"));
    Run.process(job).expect(0, "1 ok");
  }

  @Test
  void aProjectPaysForCloudStorage() throws IOException {
    try (FakeStorage gcs = new FakeStorage()) {
      gcs.put("in/a.y4m", Packed.grey(1));
      gcs.requesterPays = true;
      Run.job("gs://bkt/in", out, FIRST, gcs.flag())
          .expect(1, "no user project provided", "--gcsUserProject");
      Run.job("gs://bkt/in", out, FIRST, gcs.flag(), "--gcsUserProject=mine").expect(0, "1 ok");
    }
  }
}
