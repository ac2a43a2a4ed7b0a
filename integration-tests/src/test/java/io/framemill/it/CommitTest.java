package io.framemill.it;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.framemill.internal.JobException;
import io.framemill.internal.Sink;
import io.framemill.internal.config.Flags;
import io.framemill.internal.config.JobSpec;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.format.Row;
import io.framemill.internal.run.Admission;
import io.framemill.internal.run.Census;
import io.framemill.internal.run.Ledger;
import io.framemill.internal.run.Listing;
import io.framemill.internal.run.Planner;
import io.framemill.internal.run.Reporter;
import io.framemill.internal.run.Shard;
import io.framemill.internal.run.ShardWriter;
import io.framemill.internal.run.Sharder;
import io.framemill.internal.run.Totals;
import io.framemill.internal.work.RowTask;
import io.framemill.internal.work.Served;
import io.framemill.internal.work.Supervisor;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One shard's commit, with a fault at each step of it. */
class CommitTest {
  private static final Reporter QUIET =
      new Reporter() {
        @Override
        public void count(Count what, long amount) {}

        @Override
        public void failure(Reason reason) {}

        @Override
        public void note(String text) {}
      };

  @TempDir Path folder;
  private final List<Shard> shards = new ArrayList<>();
  private JobSpec job;
  private Written written;

  /** Plans a job by hand, as one shard, so that a test can write that as often as it likes. */
  private Shard plan(String sampler, Object... videos) throws IOException {
    job =
        JobSpec.of(
            Flags.parse(
                Run.words(
                    "--input=" + Written.manifest(folder, videos),
                    "--output=" + folder.resolve("out"),
                    "--sampler=" + sampler,
                    "--maxRecordMiB=8",
                    "--maxFailedFraction=1")));
    written = new Written(job.dataset());
    replan();
    String name = shards.get(0).name();
    UnaryOperator<Shard.Assignment> moved =
        piece ->
            new Shard.Assignment(
                piece.entry(),
                piece.pending().in(name, piece.pending().clips(), piece.pending().estimate()));
    return new Shard(
        name, shards.stream().flatMap(shard -> shard.assignments().stream()).map(moved).toList());
  }

  private void replan() throws IOException {
    Census census = Census.take(job, QUIET);
    List<Listing.Clue> clues = new ArrayList<>();
    Listing.listInput(job, census, (bucket, clue) -> clues.add(clue));
    Planner.Decided decided = Planner.plan(job, Listing.merge(job, 0, clues).orElseThrow(), QUIET);
    Totals totals = Admission.admit(job, List.of(decided.totals()), QUIET).orElseThrow();
    shards.clear();
    Sharder.shard(
        job, 0, List.of(new Sharder.Arrival(decided, totals)), (key, shard) -> shards.add(shard));
  }

  private Written finish() throws IOException {
    List<Ledger.Posting> postings = new ArrayList<>();
    List<Ledger.Records> records = new ArrayList<>();
    Ledger.open(job, (key, bundle) -> records.add(bundle));
    Ledger.read(job, records.get(0), (file, posting) -> postings.add(posting));
    Ledger.close(job, List.of(Ledger.write(job, 0, postings)));
    return written.verified();
  }

  private Served decode(Shard shard, int piece, Sink<Row> rows) throws VideoException, IOException {
    try (Supervisor supervisor = new Supervisor(false)) {
      return supervisor.run(
          new RowTask(shard.assignments().get(piece).piece(), job.settings()), rows);
    }
  }

  /** A file where a folder should be makes the step that writes there fail. */
  @ParameterizedTest
  @EnumSource(names = {"SCRATCH", "RECEIPTS", "DATA"})
  void aFailureAtAnyStepCommitsNothingAndARetryCommitsOnce(Dataset.Folder step) throws IOException {
    Shard shard = plan("first-frame", "trap://none/0", "trap://none/1");
    Path blocked = Path.of(job.dataset().path(step));
    Path aside = folder.resolve("aside");
    ShardWriter.Pieces sabotaged =
        (piece, rows) -> {
          if (piece == 1) {
            Files.move(Files.createDirectories(blocked), aside);
            Files.createFile(blocked);
          }
          return decode(shard, piece, rows);
        };
    assertThatThrownBy(() -> new ShardWriter(job, shard, sabotaged, QUIET).write())
        .isInstanceOf(JobException.class)
        .hasMessageContaining("run the same command again");
    Files.delete(blocked);
    Files.move(aside, blocked);
    assertThat(finish().statuses().values())
        .as("a receipt without its shard counts for nothing")
        .containsOnly("failed io");
    ShardWriter.fused(job, shard, QUIET);
    ShardWriter.fused(job, shard, QUIET);
    assertThat(finish().rows()).hasSize(2);
  }

  @Test
  void aFullDiskEndsTheJobAndLeavesWhatWasCommitted() throws IOException {
    plan("first-frame", "trap://none/0", "trap://none/1");
    ShardWriter.fused(job, shards.get(0), QUIET);
    ShardWriter.Pieces full =
        (piece, rows) ->
            decode(
                shards.get(1),
                piece,
                row -> {
                  throw new IOException("No space left on device");
                });
    assertThatThrownBy(() -> new ShardWriter(job, shards.get(1), full, QUIET).write())
        .hasMessageContainingAll("No space left on device", "What is in data/ is sound");
    assertThat(job.dataset().list(Dataset.Folder.SCRATCH)).isEmpty();
    assertThat(finish().rows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofTwoAttemptsAtOnceTheFirstToPublishCountsWithItsOwnReceipt(boolean winnerLosesAVideo)
      throws IOException {
    Shard shard = plan("first-frame", "trap://none/0", "trap://none/1");
    Function<Boolean, ShardWriter.Pieces> attempt =
        lossy ->
            (piece, rows) -> {
              if (lossy && piece == 1) {
                throw new VideoException(Reason.TIMEOUT, "too slow");
              }
              return decode(shard, piece, rows);
            };
    ShardWriter.Pieces overtaken =
        (piece, rows) -> {
          if (piece == 1) {
            new ShardWriter(job, shard, attempt.apply(winnerLosesAVideo), QUIET).write();
          }
          return attempt.apply(!winnerLosesAVideo).produce(piece, rows);
        };
    new ShardWriter(job, shard, overtaken, QUIET).write();
    assertThat(job.dataset().list(Dataset.Folder.RECEIPTS)).hasSize(2);
    assertThat(finish().statuses().values())
        .containsExactlyInAnyOrder("ok", winnerLosesAVideo ? "failed timeout" : "ok");
  }

  @Test
  void aPieceThatFailsAfterWritingRowsIsTakenOutAgain() throws IOException {
    Shard shard = plan("all", "trap://damage/120", "synthetic:black?frames=2");
    ShardWriter.fused(job, shard, QUIET);
    assertThat(finish().statuses())
        .isEqualTo(Map.of("trap://damage/120", "failed damaged", "synthetic:black?frames=2", "ok"));
    assertThat(written.rows()).hasSize(1);
  }

  @Test
  void aDoomedDraftIsGivenUpAtOnce() throws IOException {
    Shard planned = plan("all", "trap://damage/120", "synthetic:black?frames=2");
    Shard shard =
        new Shard(
            planned.name(),
            planned.assignments().stream()
                .sorted(comparing(piece -> piece.entry().line()))
                .toList());
    List<Integer> produced = new ArrayList<>();
    ShardWriter.Pieces counted =
        (piece, rows) -> {
          produced.add(piece);
          return decode(shard, piece, rows);
        };

    new ShardWriter(job, shard, counted, QUIET).write();
    assertThat(produced).containsExactly(0, 1);
    assertThat(finish().rows()).hasSize(1);
  }

  @Test
  void aRunnerThatPlansAgainGetsTheFirstPlan() throws IOException {
    Path armed = Files.createFile(folder.resolve("armed"));
    plan("first-frame", "trap://none/0", "trap://none/1", "trap://io/-1" + armed);
    List<Shard> first = List.copyOf(shards);
    Files.delete(armed);
    replan();
    assertThat(shards).hasSize(2).isEqualTo(first);
  }
}
