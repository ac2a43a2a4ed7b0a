package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * A real S3 server in a process of its own, on loopback. It checks signatures, and has one bucket,
 * {@code bkt}.
 */
final class SeaweedFs implements AutoCloseable {
  private final Process process;
  private final String url;
  private final S3Client client;

  SeaweedFs(String weed, Path folder) throws Exception {
    int port = Run.freePort();
    // By name, where a client that put the bucket before the host would not get through.
    url = "http://localhost:" + port;
    List<String> words =
        Run.words(
            weed,
            "server",
            "-dir=" + folder,
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.peers=none",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=32",
            "-volume.minFreeSpace=0",
            "-s3",
            "-s3.port=" + port,
            "-s3.port.iceberg=0",
            "-filer.localSocket=" + folder.resolve("filer.sock"),
            "-s3.localSocket=" + folder.resolve("s3.sock"));
    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(words));
    for (String flag :
        "master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc"
            .split(" ")) {
      command.command().add("-" + flag + "=" + Run.freePort());
    }
    process =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(new File("target/seaweedfs.log"))
            .start();
    client = S3Client.builder().endpointOverride(URI.create(url)).forcePathStyle(true).build();
    Run.await("SeaweedFS", this::makesBucket);
  }

  private boolean makesBucket() {
    assertThat(process.isAlive()).as("SeaweedFS lives; see target/seaweedfs.log").isTrue();
    try {
      client.createBucket(request -> request.bucket("bkt"));
      return true;
    } catch (SdkException e) {
      return false;
    }
  }

  String url() {
    return url;
  }

  List<String> unfinishedUploads() {
    return client.listMultipartUploads(request -> request.bucket("bkt")).uploads().stream()
        .map(MultipartUpload::key)
        .toList();
  }

  @Override
  public void close() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
