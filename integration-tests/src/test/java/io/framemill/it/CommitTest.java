package io.framemill.it;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.JobException;
import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.dataset.ShardWork;
import io.framemill.internal.dataset.ShardWriter;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.PlanTotals;
import io.framemill.internal.plan.Planner;
import io.framemill.internal.plan.Preflight;
import io.framemill.internal.plan.RunSetup;
import io.framemill.internal.plan.ShardPacker;
import io.framemill.internal.plan.TrackedVideo;
import io.framemill.internal.plan.VideoPlan;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One shard's commit, with a fault at each step of it. */
class CommitTest {
  private static final Reporter QUIET = new BeamReporter(Optional.empty());

  @TempDir Path folder;
  private final Map<String, List<Piece>> shards = new TreeMap<>();
  private JobSpec job;
  private Written written;
  private String name;
  private List<Piece> pieces;

  /** Plans a job by hand, as one shard, so that a test can write that as often as it likes. */
  private void plan(String sampler, Object... videos) throws IOException {
    job =
        Run.spec(
            "--input=" + Written.manifest(folder, videos),
            "--output=" + folder.resolve("out"),
            "--sampler=" + sampler,
            "--maxRecordMiB=8",
            "--maxFailedFraction=1");
    written = new Written(job.dataset());
    replan();
    name = shards.keySet().iterator().next();
    pieces =
        shards.values().stream()
            .flatMap(List::stream)
            .sorted(comparing(piece -> piece.request().line()))
            .toList();
  }

  private void replan() throws IOException {
    RunSetup input = RunSetup.of(job, QUIET);
    List<VideoRequest> rows = new ArrayList<>();
    input.listRequests(job, rows::add);
    List<VideoPlan> planned = new ArrayList<>();
    PlanTotals totals =
        Planner.plan(job, input, 0, TrackedVideo.join(rows, List.of(), ""), QUIET, planned::add);
    assertThat(Preflight.admit(job, totals, QUIET)).isTrue();
    shards.clear();
    ShardPacker.pack(job, 0, 1, planned).forEach(work -> shards.put(work.name(), work.pieces()));
  }

  private Written finish() throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (FileInfo file : job.ledger().writeShardList()) {
      outcomes.addAll(Storage.DEFAULT.read(file, Receipt.class).outcomes());
    }
    job.ledger()
        .finish(
            job.ledger().close(job.ledger().writeFile(0, 1, outcomes)),
            new Descriptor.LastRun(job.run(), pieces.size(), 0, 0, 0, 0),
            QUIET);
    return written.verified();
  }

  private void write(ShardWriter.RowSource rows) {
    job.shardWriter(ShardWork.of(name, pieces), QUIET).write(rows);
  }

  private DecodeReport decode(int piece, Sink<Row> rows) throws VideoException, IOException {
    try (ClipReader reader = new ClipReader(job.settings(), false)) {
      return reader.read(pieces.get(piece), rows);
    }
  }

  /** A file where a folder should be makes the step that writes there fail. */
  @ParameterizedTest
  @EnumSource(names = {"SCRATCH", "RECEIPTS", "DATA"})
  void aFailureAtAnyStepCommitsNothingAndARetryCommitsOnce(Dataset.Folder step) throws IOException {
    plan("first-frame", "trap://none/0", "trap://none/1");
    Path blocked = Path.of(job.dataset().path(step));
    Path aside = folder.resolve("aside");
    ShardWriter.RowSource sabotaged =
        (piece, rows) -> {
          if (piece == 1) {
            Files.move(Files.createDirectories(blocked), aside);
            Files.createFile(blocked);
          }
          return decode(piece, rows);
        };
    assertThatThrownBy(() -> write(sabotaged))
        .isInstanceOf(JobException.class)
        .hasMessageContaining("run the same command again");
    Files.delete(blocked);
    Files.move(aside, blocked);
    assertThat(finish().statuses().values())
        .as("a receipt without its shard counts for nothing")
        .containsOnly("failed io");
    ShardSteps.fused(job, ShardWork.of(name, pieces), QUIET);
    ShardSteps.fused(job, ShardWork.of(name, pieces), QUIET);
    assertThat(finish().rows()).hasSize(2);
  }

  @Test
  void aFullDiskEndsTheJobAndLeavesWhatWasCommitted() throws IOException {
    plan("first-frame", "trap://none/0", "trap://none/1");
    List<String> names = List.copyOf(shards.keySet());
    ShardSteps.fused(job, ShardWork.of(name, shards.get(name)), QUIET);
    name = names.get(1);
    pieces = shards.get(name);
    ShardWriter.RowSource full =
        (piece, rows) ->
            decode(
                piece,
                row -> {
                  throw new IOException("No space left on device");
                });
    assertThatThrownBy(() -> write(full))
        .hasMessageContainingAll("No space left on device", "What is in data/ is sound");
    assertThat(job.dataset().list(Dataset.Folder.SCRATCH)).isEmpty();
    assertThat(finish().rows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofTwoAttemptsAtOnceTheFirstToPublishCountsWithItsOwnReceipt(boolean winnerLosesAVideo)
      throws IOException {
    plan("first-frame", "trap://none/0", "trap://none/1");
    Function<Boolean, ShardWriter.RowSource> attempt =
        lossy ->
            (piece, rows) -> {
              if (lossy && piece == 1) {
                throw new VideoException(Reason.TIMEOUT, "too slow");
              }
              return decode(piece, rows);
            };
    ShardWriter.RowSource overtaken =
        (piece, rows) -> {
          if (piece == 1) {
            write(attempt.apply(winnerLosesAVideo));
          }
          return attempt.apply(!winnerLosesAVideo).produce(piece, rows);
        };
    write(overtaken);
    assertThat(job.dataset().list(Dataset.Folder.RECEIPTS)).hasSize(2);
    assertThat(finish().statuses().values())
        .containsExactlyInAnyOrder("ok", winnerLosesAVideo ? "failed timeout" : "ok");
  }

  @Test
  void aPieceThatFailsAfterWritingRowsIsTakenOutAgain() throws IOException {
    plan("all", "trap://damage/120", "synthetic:black?frames=2");
    ShardSteps.fused(job, ShardWork.of(name, pieces), QUIET);
    assertThat(finish().statuses())
        .isEqualTo(Map.of("trap://damage/120", "failed damaged", "synthetic:black?frames=2", "ok"));
    assertThat(written.rows()).hasSize(1);
  }

  @Test
  void aDoomedDraftIsGivenUpAtOnce() throws IOException {
    plan("all", "trap://damage/120", "synthetic:black?frames=2");
    List<Integer> produced = new ArrayList<>();
    ShardWriter.RowSource counted =
        (piece, rows) -> {
          produced.add(piece);
          return decode(piece, rows);
        };

    write(counted);
    assertThat(produced).containsExactly(0, 1);
    assertThat(finish().rows()).hasSize(1);
  }

  @Test
  void aRunnerThatPlansAgainGetsTheFirstPlan() throws IOException {
    Path armed = Files.createFile(folder.resolve("armed"));
    plan("first-frame", "trap://none/0", "trap://none/1", "trap://io/-1" + armed);
    Map<String, List<Piece>> first = Map.copyOf(shards);
    Files.delete(armed);
    replan();
    assertThat(shards).hasSize(2).isEqualTo(first);
  }
}
