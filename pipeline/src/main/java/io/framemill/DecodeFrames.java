package io.framemill;

import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.beam.WorkerFn;
import io.framemill.internal.plan.JobSpec;
import java.io.IOException;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.resourcehints.ResourceHints;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Decodes the planned clips into full-size frames. */
public final class DecodeFrames extends PTransform<PCollection<ShardPlan>, Parts<DecodedPart>> {
  private static final TupleTag<DecodedPart> PARTS = new TupleTag<>("parts");
  private static final TupleTag<KV<String, ShardSteps.DecodedShard>> SHARDS =
      new TupleTag<>("shards");

  private final Job job;

  private DecodeFrames(Job job) {
    this.job = job;
  }

  /** Returns the transform for a job. */
  public static DecodeFrames of(Job job) {
    return new DecodeFrames(job);
  }

  /** Returns the hint that asks Dataflow for a GPU, if the job wants one. */
  static ResourceHints hints(JobSpec job) {
    String gpu = job.gpu();
    return gpu == null
        ? ResourceHints.create()
        : ResourceHints.create()
            .withAccelerator(
                gpu.contains(":") ? gpu : "type:" + gpu + ";count:1;install-nvidia-driver");
  }

  @Override
  public Parts<DecodedPart> expand(PCollection<ShardPlan> shards) {
    JobSpec spec = job.on(shards.getPipeline());
    PCollectionTuple decoded =
        shards.apply(
            "Decode",
            ParDo.of(new DecodeFn(spec))
                .withOutputTags(PARTS, TupleTagList.of(SHARDS).and(Parts.FAILURES))
                .setResourceHints(hints(spec)));
    return new Parts<>(
        decoded.get(PARTS).setCoder(SerializableCoder.of(DecodedPart.class)),
        decoded.get(SHARDS).setCoder(Parts.byShard(ShardSteps.DecodedShard.class)),
        decoded.get(Parts.FAILURES).setCoder(Parts.byShard(ShardSteps.PieceFailure.class)));
  }

  private static final class DecodeFn extends WorkerFn<ShardPlan, DecodedPart> {
    private final JobSpec job;

    DecodeFn(JobSpec job) {
      this.job = job;
    }

    @ProcessElement
    public void process(@Element ShardPlan plan, MultiOutputReceiver output) throws IOException {

      String shard = plan.work.name();
      ShardSteps.DecodedShard decoded =
          ShardSteps.decode(
              job,
              plan.work,
              (piece, frames) -> output.get(PARTS).output(new DecodedPart(shard, piece, frames)),
              failure -> output.get(Parts.FAILURES).output(KV.of(shard, failure)));
      output.get(SHARDS).output(KV.of(shard, decoded));
    }
  }
}
