package io.framemill;

import io.framemill.internal.beam.ListedInput;
import io.framemill.internal.beam.Parcel;
import io.framemill.internal.beam.ReadOutcomes;
import io.framemill.internal.beam.Steps;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.RunSetup;
import io.framemill.internal.plan.TrackedVideo;
import io.framemill.internal.request.VideoRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/**
 * Lists a job's input, merges the rows of each video, looks up what earlier runs wrote, and brings
 * the videos of each file together.
 */
public final class ReadVideos extends PTransform<PBegin, PCollection<VideoBatch>> {
  private static final TupleTag<Parcel<VideoRequest>> ROWS = new TupleTag<>("rows");
  private static final TupleTag<Parcel<Outcome>> HISTORY = new TupleTag<>("history");
  private static final TupleTag<VideoBatch> READY = new TupleTag<>("ready");
  private static final TupleTag<KV<Integer, Parcel<TrackedVideo>>> BY_FILE =
      new TupleTag<>("byFile");

  private final Job job;

  private ReadVideos(Job job) {
    this.job = job;
  }

  /** Returns the transform for a job. */
  public static ReadVideos of(Job job) {
    return new ReadVideos(job);
  }

  @Override
  public PCollection<VideoBatch> expand(PBegin begin) {
    JobSpec spec = job.on(begin.getPipeline());
    ListedInput listed = ListedInput.of(spec, begin.apply(Impulse.create()));
    PCollectionView<Iterable<RunSetup>> setup = listed.setup();
    var history =
        listed
            .checked()
            .apply(
                "ReadHistory",
                new ReadOutcomes<>(
                    spec,
                    input -> KV.of(input.buckets(), input.listHistory(spec)),
                    RunSetup::bucketOf,
                    VarIntCoder.of()));
    PCollectionTuple joined =
        KeyedPCollectionTuple.of(ROWS, listed.rows())
            .and(HISTORY, history)
            .apply("GroupByVideo", CoGroupByKey.create())
            .apply(
                "Join",
                ParDo.of(new JoinFn(spec, setup))
                    .withSideInputs(setup)
                    .withOutputTags(READY, TupleTagList.of(BY_FILE)));
    Coder<VideoBatch> coder = SerializableCoder.of(VideoBatch.class);
    PCollection<VideoBatch> ready = joined.get(READY).setCoder(coder);
    var files =
        joined
            .get(BY_FILE)
            .setCoder(Parcel.keyed(VarIntCoder.of(), TrackedVideo.class))
            .apply("GroupByFile", GroupByKey.create());
    PCollection<VideoBatch> regrouped =
        Steps.mapWith(
            "BatchFiles",
            files,
            setup,
            coder,
            (bucket, input, out) ->
                out.accept(
                    new VideoBatch(input, bucket.getKey(), Parcel.openAll(bucket.getValue()))));
    return PCollectionList.of(ready).and(regrouped).apply(Flatten.pCollections());
  }

  /**
   * Videos that may share a file that has to be opened go on to its bucket. The others are ready.
   */
  private static final class JoinFn extends DoFn<KV<Integer, CoGbkResult>, VideoBatch> {
    private final JobSpec job;
    private final PCollectionView<Iterable<RunSetup>> setup;

    JoinFn(JobSpec job, PCollectionView<Iterable<RunSetup>> setup) {
      this.job = job;
      this.setup = setup;
    }

    @ProcessElement
    public void process(ProcessContext context) throws IOException {
      RunSetup input = context.sideInput(setup).iterator().next();
      int bucket = context.element().getKey();
      CoGbkResult parcels = context.element().getValue();
      List<TrackedVideo> ready = new ArrayList<>();
      Map<String, List<TrackedVideo>> byFile = new HashMap<>();
      for (TrackedVideo video :
          TrackedVideo.join(
              Parcel.openAll(parcels.getAll(ROWS)),
              Parcel.openAll(parcels.getAll(HISTORY)),
              job.input().input())) {
        (input.sharesFiles() && video.needsItsFile()
                ? byFile.computeIfAbsent(video.request().file(), file -> new ArrayList<>())
                : ready)
            .add(video);
      }
      if (!ready.isEmpty()) {
        context.output(new VideoBatch(input, bucket, ready));
      }
      try (var buckets =
          new Parcel.Sorter<Integer, TrackedVideo>(
              TrackedVideo.class, parcel -> context.output(BY_FILE, parcel))) {
        for (Map.Entry<String, List<TrackedVideo>> file : byFile.entrySet()) {
          int target = input.bucketOfFile(file.getKey(), bucket, file.getValue().size());
          for (TrackedVideo video : file.getValue()) {
            buckets.add(target, video);
          }
        }
      }
    }
  }
}
