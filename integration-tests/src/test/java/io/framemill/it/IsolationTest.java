package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.config.Flags;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.input.Entry;
import io.framemill.internal.run.Attempt;
import io.framemill.internal.run.Staged;
import io.framemill.internal.work.DecodeTask;
import io.framemill.internal.work.Excerpt;
import io.framemill.internal.work.Piece;
import io.framemill.internal.work.RowTask;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.VideoException;
import java.io.IOException;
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
    job =
        JobSpec.of(
                Flags.parse(Run.words("--input=.", "--output=" + folder, "--sampler=first-frame")))
            .on(2, true);
  }

  private void die(String unit) {
    assertThatThrownBy(
            () ->
                Attempt.run(
                    job,
                    unit,
                    supervisor -> {
                      throw new IOException("preempted");
                    }))
        .hasMessage("preempted");
  }

  /** Reads a video that throws its process's id and heap, or does worse; returns the failure. */
  private String read(String unit, String video) throws IOException {
    StringBuilder failure = new StringBuilder();
    Attempt.run(
        job,
        unit,
        supervisor -> {
          try {
            supervisor.run(
                new RowTask(Piece.whole(Entry.single(video)), job.settings()), row -> {});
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
        JobSpec.of(
                Flags.parse(
                    Run.words(
                        "--input=.",
                        "--output=" + folder,
                        "--sampler=first-frame",
                        "--resize=telltale")))
            .on(2, true);
    List<Excerpt> excerpts = new ArrayList<>();
    try (Supervisor supervisor = new Supervisor(false)) {
      supervisor.run(
          new DecodeTask(Piece.whole(Entry.single("trap://none/0")), job.settings()),
          excerpts::add);
    }
    Staged.Address address = new Staged.Address("shard", 0);
    String here = "process " + ProcessHandle.current().pid() + " ";
    assertThatThrownBy(
            () ->
                Staged.resize(
                    job,
                    address,
                    excerpts.get(0),
                    segment -> {},
                    failure -> {
                      throw new IllegalStateException(failure.message());
                    }))
        .hasMessageContaining(here);

    List<Staged.Result> failures = new ArrayList<>();
    Staged.resize(job, address, excerpts.get(0), segment -> {}, failures::add);
    assertThat(failures)
        .singleElement()
        .extracting(Staged.Result::message)
        .asString()
        .contains("process ")
        .doesNotContain(here);
  }
}
