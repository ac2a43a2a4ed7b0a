package io.framemill.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfEnvironmentVariable(
    named = "FRAMEMILL_FLINK",
    matches = ".+",
    disabledReason = "it needs a Flink distribution, which .ci/run installs")
class FlinkClusterTest {
  @TempDir Path folder;

  @Test
  void survivesALostTaskManagerAndThenAVideoThatKillsOne() throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    Object[] real =
        IntStream.range(0, 30)
            .mapToObj(n -> "{'id':'v" + n + "','video':'" + Run.SAMPLES.resolve("zoom.mp4") + "'}")
            .toArray();
    // Enough of these hold up most slots, so that many tasks fail with one TaskManager.
    Object[] stuck =
        IntStream.range(0, 10)
            .mapToObj(n -> "{'id':'s" + n + "','video':'trap://hang/0" + armed + "'}")
            .toArray();
    Path videos = Written.manifest(folder, real, stuck);
    Written first = Written.at(folder.resolve("first"));
    try (FlinkCluster cluster =
        new FlinkCluster(
            Path.of(System.getenv("FRAMEMILL_FLINK")),
            Files.createDirectory(folder.resolve("flink")))) {
      cluster.keepAlive(2);
      Run.await("all slots", () -> cluster.slots() == 2 * FlinkCluster.SLOTS);
      Future<Run> job = submit(cluster, videos, first);
      Run.await("some shards", () -> first.shards().size() >= 2 || job.isDone());
      assertThat(job.isDone())
          .as(
              () ->
                  "the job is held up by some videos, but: "
                      + (job.isDone() ? ((CompletableFuture<Run>) job).join() : ""))
          .isFalse();
      cluster.killOneTaskManager();
      Files.delete(armed);
      supervise(cluster, job).expect(0, "40 videos: 40 ok");
      Run.job(videos, folder.resolve("direct"), Run.SMALL).expect(0);
      assertThat(first.verified().digest())
          .isEqualTo(Written.at(folder.resolve("direct")).digest());

      assertAnnotates(cluster, first);

      Written second = Written.at(folder.resolve("second"));
      Path deadly = Written.manifest(folder, real, "trap://halt/0");
      supervise(cluster, submit(cluster, deadly, second)).expect(0, "30 ok, 1 failed");
      assertThat(second.verified().statuses()).containsEntry("trap://halt/0", "failed crashed");
    }
  }

  /** Its model has to be staged, and its TaskManager is lost while it waits for a caption. */
  private void assertAnnotates(FlinkCluster cluster, Written dataset) throws Exception {
    Path model =
        OnnxModels.mean(folder.resolve("mean.onnx"), List.of(OnnxModels.ANY, 3, 28, 28), 1, 2, 3);
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    try (CaptionServer server = new CaptionServer()) {
      server.reply =
          grey -> {
            released.join();
            return CaptionServer.usual(grey);
          };
      Future<Run> job =
          submit(
              cluster,
              "annotate",
              dataset.dataset().root(),
              "--measure=onnx name=level model=" + model,
              server.flag(""));
      Run.await("a request", () -> !server.greys.isEmpty() || job.isDone());
      cluster.killAllTaskManagers();
      released.complete(true);
      supervise(cluster, job).expect(0, "level: 40 of 40", "caption: 40 of 40");
      assertThat(server.greys).hasSize(41);
    }
    assertThat(dataset.verified().column("caption")).hasSize(40);
  }

  /**
   * Returns a jar that only names the product's jars. Flink takes most of a minute to receive them
   * all, and {@link FlexTemplateTest} shows that they are staged.
   */
  private Path classPathJar() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Run.classPath().map(entry -> Path.of(entry).toUri().toString()).collect(joining(" ")));
    Path jar = folder.resolve("class-path.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  private Future<Run> submit(FlinkCluster cluster, Path videos, Written output) throws IOException {
    return submit(
        cluster,
        "run",
        "--input=" + videos,
        "--output=" + output.dataset().root(),
        Run.SMALL,
        "--plugins=" + Traps.jar(folder.resolve("traps.jar")));
  }

  private Future<Run> submit(FlinkCluster cluster, Object... words) throws IOException {
    ProcessBuilder command =
        Run.java(
            Main.class.getName(),
            words,
            "--runner=FlinkRunner",
            "--flinkMaster=" + cluster.master(),
            "--executionRetryDelay=4000",
            "--filesToStage=" + classPathJar());
    return CompletableFuture.supplyAsync(
        () -> Assertions.assertDoesNotThrow(() -> Run.process(command)),
        task -> new Thread(task).start());
  }

  private static Run supervise(FlinkCluster cluster, Future<Run> job) throws Exception {
    Run.await(
        "the job",
        () -> {
          cluster.keepAlive(2);
          return job.isDone();
        });
    return job.get();
  }
}
