package io.framemill.internal.beam;

import static java.util.stream.Collectors.toSet;

import io.framemill.internal.columns.CarryOver;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.Ledger;
import io.framemill.internal.dataset.LedgerCounts;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.PlanTotals;
import io.framemill.internal.plan.Preflight;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.Field;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;

/**
 * Waits for the names of all shards, then writes the ledger, brings added columns up to date,
 * writes {@code dataset.json}, and judges the run.
 */
public final class WriteLedger extends PTransform<PCollection<String>, PDone> {
  private final JobSpec job;

  public WriteLedger(JobSpec job) {
    this.job = job;
  }

  @Override
  public PDone expand(PCollection<String> committed) {
    // A key is the number of one of the ledger's files, and how many there are.
    var files =
        Steps.mapSum(
                "AwaitShards",
                committed,
                (one, other) -> one,
                committed.getCoder(),
                (any, out) -> out.accept(any))
            .apply(
                "ReadReceipts",
                new ReadOutcomes<>(
                    job,
                    any -> listShards(),
                    (videoId, count) -> KV.of(Ledger.fileOf(videoId, count), count),
                    KvCoder.of(VarIntCoder.of(), VarIntCoder.of())))
            .apply("GroupByLedgerFile", GroupByKey.create());
    PCollection<LedgerCounts> counts =
        Steps.map(
            "WriteFiles",
            files,
            SerializableCoder.of(LedgerCounts.class),
            (file, out) ->
                out.accept(
                    job.ledger()
                        .writeFile(
                            file.getKey().getKey(),
                            file.getKey().getValue(),
                            Parcel.openAll(file.getValue()))));
    CarryOver columns = new CarryOver(job.dataset(), job.run());
    if (mayHave(columns)) {
      finishAfter(columns, counts);
    } else {
      Steps.mapSum("Finish", counts, LedgerCounts::plus, VoidCoder.of(), (all, out) -> finish(all));
    }
    return PDone.in(committed.getPipeline());
  }

  /** Their steps would slow the start of every other job. */
  private static boolean mayHave(CarryOver columns) {
    try {
      return !columns.columns().isEmpty();
    } catch (IOException e) {
      // The workers may reach the folder, or else the job reports it.
      return true;
    }
  }

  private void finishAfter(CarryOver columns, PCollection<LedgerCounts> counts) {
    Set<String> inRows =
        job.settings().schema().fields().stream().map(Field::name).collect(toSet());
    PCollection<LedgerCounts> sum =
        Steps.mapSum(
            "Sum", counts, LedgerCounts::plus, counts.getCoder(), (all, out) -> out.accept(all));
    PCollection<String> closed =
        Steps.map(
            "Close",
            sum,
            StringUtf8Coder.of(),
            (all, out) -> {
              job.ledger().close(all);
              out.accept(job.run());
            });
    Steps.mapWith(
        "Finish",
        closed.apply(new CarryColumns(columns, inRows, job.onCluster())),
        sum.apply(View.asIterable()),
        VoidCoder.of(),
        (any, all, out) -> finish(all));
  }

  private KV<Integer, List<FileInfo>> listShards() throws IOException {
    List<FileInfo> records = job.ledger().writeShardList();
    return KV.of(Ledger.fileCount(records), records);
  }

  private void finish(LedgerCounts counts) throws IOException {
    PlanTotals totals = Preflight.totals(job.dataset(), job.run()).orElseThrow();
    Descriptor.LastRun last = totals.asLastRun(job.run(), counts.failedNow(), counts.staleNow());
    job.ledger().finish(job.ledger().close(counts), last, BeamReporter.of(job));
    job.judge(totals.setup(), last);
  }
}
