package io.framemill.internal.beam;

import io.framemill.internal.annotate.AnnotateJob;
import io.framemill.internal.annotate.Backlog;
import io.framemill.internal.annotate.Batch;
import java.util.List;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PDone;

/** The workers' side of {@code annotate}. The command has planned it, and sums it up. */
public final class AnnotateShards extends PTransform<PBegin, PDone> {
  private final AnnotateJob job;

  public AnnotateShards(AnnotateJob job) {
    this.job = job;
  }

  @Override
  public PDone expand(PBegin begin) {
    Cluster.stage(begin.getPipeline(), job.pluginJars());
    var batches =
        Steps.map(
            "ReadPlan",
            begin.apply(Impulse.create()),
            Parcel.keyed(VarIntCoder.of(), Backlog.Order.class),
            (any, out) -> {
              List<List<Backlog.Order>> all = job.board().batches();
              for (int number = 0; number < all.size(); number++) {
                out.accept(KV.of(number, Parcel.of(Backlog.Order.class, all.get(number))));
              }
            });
    Steps.spreadAndMap(
        "Annotate",
        batches,
        job.onCluster(),
        VoidCoder.of(),
        (batch, out) -> Batch.run(job, batch.getValue().open(), BeamReporter.of(job.run())));
    return PDone.in(begin.getPipeline());
  }
}
