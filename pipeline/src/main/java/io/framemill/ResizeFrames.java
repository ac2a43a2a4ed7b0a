package io.framemill;

import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.plan.JobSpec;
import java.io.IOException;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Scales and crops decoded frames, and converts them to the job's tensor format. */
public final class ResizeFrames extends PTransform<Parts<DecodedPart>, Parts<ResizedPart>> {
  private static final TupleTag<ResizedPart> PARTS = new TupleTag<>("parts");

  private final Job job;

  private ResizeFrames(Job job) {
    this.job = job;
  }

  /** Returns the transform for a job. */
  public static ResizeFrames of(Job job) {
    return new ResizeFrames(job);
  }

  @Override
  public Parts<ResizedPart> expand(Parts<DecodedPart> decoded) {
    ResizeFn resize = new ResizeFn(job.on(decoded.getPipeline()));
    PCollectionTuple resized =
        decoded
            .parts()
            .apply(
                "Resize", ParDo.of(resize).withOutputTags(PARTS, TupleTagList.of(Parts.FAILURES)));
    var failures = resized.get(Parts.FAILURES).setCoder(decoded.failed.getCoder());
    return new Parts<>(
        resized.get(PARTS).setCoder(SerializableCoder.of(ResizedPart.class)),
        decoded.shards,
        PCollectionList.of(decoded.failed)
            .and(failures)
            .apply("JoinFailures", Flatten.pCollections()));
  }

  private static final class ResizeFn extends DoFn<DecodedPart, ResizedPart> {
    private final JobSpec job;

    ResizeFn(JobSpec job) {
      this.job = job;
    }

    @ProcessElement
    public void process(@Element DecodedPart part, MultiOutputReceiver output) throws IOException {

      ShardSteps.resize(
          job,
          part.shard,
          part.piece,
          part.decoded,
          resized -> output.get(PARTS).output(new ResizedPart(part.shard, part.piece, resized)),
          failure -> output.get(Parts.FAILURES).output(KV.of(part.shard, failure)));
    }
  }
}
