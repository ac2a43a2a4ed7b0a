package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.pass.DecodedFrames;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which work goes into child processes, on a runner that retries. */
class IsolationTest {
  @TempDir Path folder;
  private JobSpec job;

  @BeforeEach
  void setUp() {
    job = Run.spec("--input=.", "--output=" + folder, "--sampler=first-frame").forCluster(2);
  }

  private void die(String unit) {
    assertThatThrownBy(
            () ->
                job.withReader(
                    unit,
                    reader -> {
                      throw new IOException("preempted");
                    }))
        .hasMessage("preempted");
  }

  /** Reads a video that throws its process's id and heap, or does worse; returns the failure. */
  private String read(String unit, String video) throws IOException {
    StringBuilder failure = new StringBuilder();
    job.withReader(
        unit,
        reader -> {
          try {
            reader.read(VideoRequest.single(video, null), row -> {});
          } catch (VideoException e) {
            failure.append(e.reason()).append(' ').append(e.getMessage());
          }
        });
    return failure.toString();
  }

  private boolean isIsolated(String unit) throws IOException {
    return !read(unit, "trap://tell/0").contains("process " + ProcessHandle.current().pid() + " ");
  }

  @Test
  void aPreemptionIsolatesOnlyTheWorkThatDiedInAChildOfItsOwnSize() throws IOException {
    die("a");
    die("b");
    die("c");
    assertThat(List.of(isIsolated("a"), isIsolated("b"), isIsolated("d"), isIsolated("a")))
        .containsExactly(true, true, false, false);
    long share =
        (Runtime.getRuntime().maxMemory() >> 20) / Runtime.getRuntime().availableProcessors();
    assertThat(
            Long.parseLong(read("c", "trap://tell/0").replaceAll(".*heap of (\\d+) MiB.*", "$1")))
        .isLessThanOrEqualTo(Math.max(1024, share));
  }

  @Test
  void aSecondVideoThatKillsItsChildIsolatesAllWork() throws IOException {
    die("a");
    assertThat(read("a", "trap://halt/0")).startsWith("crashed");
    assertThat(isIsolated("c")).isFalse();
    die("b");
    assertThat(read("b", "trap://halt/0")).startsWith("crashed");
    assertThat(isIsolated("d")).isTrue();
  }

  @Test
  void aResizeThatDiedIsIsolatedToo() throws Exception {
    job =
        Run.spec("--input=.", "--output=" + folder, "--sampler=first-frame", "--resize=telltale")
            .forCluster(2);
    List<DecodedFrames> decoded = new ArrayList<>();
    try (ClipReader reader = new ClipReader(job.settings(), false)) {
      VideoRequest video = VideoRequest.single("trap://none/0", null);
      reader.decode(
          new Piece(
              video,
              reader.fingerprint(video, Fingerprint.NONE, true),
              Share.whole(reader.survey(video, job.format()).plan())),
          decoded::add);
    }
    String here = "process " + ProcessHandle.current().pid() + " ";
    assertThatThrownBy(
            () ->
                ShardSteps.resize(
                    job,
                    "shard",
                    0,
                    decoded.get(0),
                    resized -> {},
                    failure -> {
                      throw new IllegalStateException(failure.cause().getMessage());
                    }))
        .hasMessageContaining(here);

    List<ShardSteps.PieceFailure> failures = new ArrayList<>();
    ShardSteps.resize(job, "shard", 0, decoded.get(0), resized -> {}, failures::add);
    assertThat(failures)
        .singleElement()
        .extracting(failure -> failure.cause().getMessage())
        .asString()
        .contains("process ")
        .doesNotContain(here);
  }

  @Test
  void aVideoGetsOneSecondChanceInAFreshChildAndTheReaderGoesOn() throws Exception {
    try (ClipReader reader = new ClipReader(job.settings(), true)) {
      VideoRequest sound = VideoRequest.single("trap://none/0", null);
      reader.read(sound, row -> {});
      ProcessHandle.current()
          .children()
          .filter(child -> child.info().commandLine().orElse("").contains("ChildMain"))
          .forEach(ProcessHandle::destroyForcibly);
      assertThat(reader.survey(sound, job.format()).plan().rows()).isOne();
      assertThat(reader.sawCrash()).isFalse();
      Path tries = Files.createFile(folder.resolve("tries"));
      assertThatThrownBy(
              () ->
                  reader.survey(VideoRequest.single("trap://halt/-1" + tries, null), job.format()))
          .hasMessageContaining("killed the process");
      assertThat(tries).hasSize(2);
      assertThat(reader.read(sound, row -> {}).rows()).isOne();
    }
  }
}
