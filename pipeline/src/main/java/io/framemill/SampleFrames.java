package io.framemill;

import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.beam.Parcel;
import io.framemill.internal.beam.Steps;
import io.framemill.internal.dataset.ShardWork;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.PlanTotals;
import io.framemill.internal.plan.Planner;
import io.framemill.internal.plan.Preflight;
import io.framemill.internal.plan.RunSetup;
import io.framemill.internal.plan.ShardPacker;
import io.framemill.internal.plan.VideoPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/**
 * Learns each video's true length, asks the sampler for its clips, and packs those into shards. It
 * decodes no clip. In a dry run, or one that changes nothing, it reports the plan and gives no
 * shards.
 */
public final class SampleFrames
    extends PTransform<PCollection<VideoBatch>, PCollection<ShardPlan>> {
  private static final TupleTag<KV<Integer, Parcel<VideoPlan>>> BY_GROUP =
      new TupleTag<>("byGroup");
  private static final TupleTag<PlanTotals> TOTALS = new TupleTag<>("totals");

  private final Job job;

  private SampleFrames(Job job) {
    this.job = job;
  }

  /** Returns the transform for a job. */
  public static SampleFrames of(Job job) {
    return new SampleFrames(job);
  }

  @Override
  public PCollection<ShardPlan> expand(PCollection<VideoBatch> videos) {
    JobSpec spec = job.on(videos.getPipeline());
    PCollectionTuple planned =
        videos.apply(
            "Sample",
            ParDo.of(new SampleFn(spec)).withOutputTags(BY_GROUP, TupleTagList.of(TOTALS)));
    PCollection<PlanTotals> totals =
        planned.get(TOTALS).setCoder(SerializableCoder.of(PlanTotals.class));
    var groups =
        planned
            .get(BY_GROUP)
            .setCoder(Parcel.keyed(VarIntCoder.of(), VideoPlan.class))
            .apply("GroupPlans", GroupByKey.create());
    PCollection<RunSetup> admitted =
        Steps.mapSum(
            "Preflight",
            totals,
            PlanTotals::plus,
            SerializableCoder.of(RunSetup.class),
            (sum, out) -> {
              if (Preflight.admit(spec, sum, BeamReporter.of(spec))) {
                out.accept(sum.setup());
              }
            });
    var shards =
        Steps.mapWith(
            "PackShards",
            groups,
            admitted.apply(View.asIterable()),
            Parcel.keyed(StringUtf8Coder.of(), ShardWork.class),
            (group, input, out) -> {
              for (ShardWork work :
                  ShardPacker.pack(
                      spec, group.getKey(), input.groups(), Parcel.openAll(group.getValue()))) {
                out.accept(parcel(work));
              }
            });
    return Steps.spreadAndMap(
        "TakeShards",
        spec.editsShards() ? joinedByShard(shards) : shards,
        spec.onCluster(),
        SerializableCoder.of(ShardPlan.class),
        (shard, out) -> out.accept(new ShardPlan(shard.getValue().open().get(0))));
  }

  private static KV<String, Parcel<ShardWork>> parcel(ShardWork work) throws IOException {
    return KV.of(work.name(), Parcel.of(ShardWork.class, List.of(work)));
  }

  /** The videos of an old shard may now be in different groups. */
  private static PCollection<KV<String, Parcel<ShardWork>>> joinedByShard(
      PCollection<KV<String, Parcel<ShardWork>>> shares) {
    return Steps.map(
        "JoinEdits",
        shares.apply("GroupEdits", GroupByKey.create()),
        shares.getCoder(),
        (shard, out) -> out.accept(parcel(ShardWork.join(Parcel.openAll(shard.getValue())))));
  }

  private static final class SampleFn extends DoFn<VideoBatch, KV<Integer, Parcel<VideoPlan>>> {
    private final JobSpec job;

    SampleFn(JobSpec job) {
      this.job = job;
    }

    @ProcessElement
    public void process(@Element VideoBatch batch, MultiOutputReceiver output) throws IOException {
      List<VideoPlan> planned = new ArrayList<>();
      output
          .get(TOTALS)
          .output(
              Planner.plan(
                  job,
                  batch.setup,
                  batch.bucket,
                  batch.videos,
                  BeamReporter.of(job),
                  planned::add));
      output
          .get(BY_GROUP)
          .output(KV.of(batch.setup.groupOf(batch.bucket), Parcel.of(VideoPlan.class, planned)));
    }
  }
}
