package io.framemill;

import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.beam.Steps;
import io.framemill.internal.beam.WriteLedger;
import io.framemill.internal.pass.ResizedFrames;
import io.framemill.internal.plan.JobSpec;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;
import org.apache.beam.sdk.values.TupleTag;

/**
 * Commits the shards, then writes the ledger and {@code dataset.json}. Its last step fails if too
 * many videos did; the dataset is complete by then.
 */
public final class WriteDataset extends PTransform<Parts<ResizedPart>, PDone> {
  private static final TupleTag<ShardSteps.DecodedShard> SHARD = new TupleTag<>("shard");
  private static final TupleTag<ShardSteps.PieceFailure> FAILURES = new TupleTag<>("failures");
  private static final TupleTag<KV<Integer, ResizedFrames>> FRAMES = new TupleTag<>("frames");

  private final Job job;

  private WriteDataset(Job job) {
    this.job = job;
  }

  /** Returns the transform that writes what {@link ResizeFrames} made. */
  public static WriteDataset of(Job job) {
    return new WriteDataset(job);
  }

  /** Returns one step that decodes, resizes and writes, so that no pixel enters a PCollection. */
  public static PTransform<PCollection<ShardPlan>, PDone> fused(Job job) {
    return new Fused(job);
  }

  @Override
  public PDone expand(Parts<ResizedPart> resized) {
    JobSpec spec = job.on(resized.getPipeline());
    Coder<KV<String, KV<Integer, ResizedFrames>>> coder =
        KvCoder.of(
            StringUtf8Coder.of(),
            KvCoder.of(VarIntCoder.of(), SerializableCoder.of(ResizedFrames.class)));
    var frames =
        Steps.map(
            "AddressParts",
            resized.parts(),
            coder,
            (part, out) -> out.accept(KV.of(part.shard, KV.of(part.piece, part.resized))));
    var shards =
        KeyedPCollectionTuple.of(SHARD, resized.shards)
            .and(FAILURES, resized.failed)
            .and(FRAMES, frames)
            .apply("GroupByShard", CoGroupByKey.create());
    return Steps.map(
            "WriteShards",
            shards,
            StringUtf8Coder.of(),
            (shard, out) -> {
              CoGbkResult all = shard.getValue();
              ShardSteps.write(spec, all.getOnly(SHARD), all.getAll(FAILURES), all.getAll(FRAMES));
              out.accept(shard.getKey());
            })
        .apply(new WriteLedger(spec));
  }

  private static final class Fused extends PTransform<PCollection<ShardPlan>, PDone> {
    private final Job job;

    Fused(Job job) {
      super("WriteDataset");
      this.job = job;
    }

    @Override
    public PDone expand(PCollection<ShardPlan> shards) {
      JobSpec spec = job.on(shards.getPipeline());
      ParDo.SingleOutput<ShardPlan, String> step =
          Steps.parDo(
              (plan, committed) -> {
                ShardSteps.fused(spec, plan.work, BeamReporter.of(spec));
                committed.accept(plan.work.name());
              });
      return shards
          .apply("DecodeResizeWrite", step.setResourceHints(DecodeFrames.hints(spec)))
          .setCoder(StringUtf8Coder.of())
          .apply(new WriteLedger(spec));
    }
  }
}
