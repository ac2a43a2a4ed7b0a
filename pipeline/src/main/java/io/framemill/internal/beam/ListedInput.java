package io.framemill.internal.beam;

import io.framemill.internal.Sink;
import io.framemill.internal.input.InputPart;
import io.framemill.internal.input.Inputs;
import io.framemill.internal.input.LabelMap;
import io.framemill.internal.plan.InputTally;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.plan.OutputCheck;
import io.framemill.internal.plan.RunSetup;
import io.framemill.internal.request.ListedRow;
import io.framemill.internal.request.VideoRequest;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * The steps that read a job's input.
 *
 * @param checked the run's setup, once all of it is known to be sound
 * @param setup the same, as a side input
 * @param rows its rows, by bucket
 */
public record ListedInput(
    PCollection<RunSetup> checked,
    PCollectionView<Iterable<RunSetup>> setup,
    PCollection<KV<Integer, Parcel<VideoRequest>>> rows) {
  private static final TupleTag<KV<Integer, Parcel<VideoRequest>>> ROWS = new TupleTag<>("rows");
  private static final TupleTag<InputTally> TALLIES = new TupleTag<>("tallies");

  public static ListedInput of(JobSpec job, PCollection<byte[]> start) {
    return job.input().isReadInParts() ? inParts(job, start) : whole(job, start);
  }

  /** One worker reads it twice, which costs less than keeping its rows until they are counted. */
  private static ListedInput whole(JobSpec job, PCollection<byte[]> start) {
    PCollection<RunSetup> checked =
        Steps.map(
            "CheckInput",
            start,
            SerializableCoder.of(RunSetup.class),
            (any, out) -> out.accept(RunSetup.of(job, BeamReporter.of(job))));
    var rows =
        Steps.map(
            "ListInput",
            checked,
            rowCoder(),
            (input, out) -> deal(input, sink -> input.listRequests(job, sink), out));
    return new ListedInput(checked, checked.apply(View.asIterable()), rows);
  }

  /** All workers scan its archives, each of them once. */
  private static ListedInput inParts(JobSpec job, PCollection<byte[]> start) {
    var parts =
        Steps.map(
            "ListParts",
            start,
            Parcel.keyed(VarIntCoder.of(), InputPart.class),
            (any, out) -> listParts(job, out));
    PCollectionTuple scanned =
        Steps.spreadAndMap(
                "TakeParts",
                parts,
                job.onCluster(),
                parts.getCoder(),
                (part, out) -> out.accept(part))
            .apply(
                "ScanParts",
                ParDo.of(new ScanFn(job)).withOutputTags(ROWS, TupleTagList.of(TALLIES)));
    PCollection<InputTally> tallies =
        scanned.get(TALLIES).setCoder(SerializableCoder.of(InputTally.class));
    var unsorted = scanned.get(ROWS).setCoder(rowCoder());
    PCollection<RunSetup> checked =
        Steps.mapSum(
            "CheckInput",
            tallies,
            InputTally::plus,
            SerializableCoder.of(RunSetup.class),
            (tally, out) -> out.accept(RunSetup.of(job, tally, BeamReporter.of(job))));
    PCollectionView<Iterable<RunSetup>> setup = checked.apply(View.asIterable());
    var rows =
        Steps.mapWith(
            "DealRows",
            unsorted,
            setup,
            rowCoder(),
            (parcel, input, out) ->
                deal(
                    input,
                    sink -> {
                      for (VideoRequest row : parcel.getValue().open()) {
                        if (input.takes(row)) {
                          sink.accept(row);
                        }
                      }
                    },
                    out));
    return new ListedInput(checked, setup, rows);
  }

  /** What only looked like a set of archives is scanned whole, as an empty list of parts. */
  private static void listParts(JobSpec job, Consumer<KV<Integer, Parcel<InputPart>>> out)
      throws IOException {
    OutputCheck.pass(job, BeamReporter.of(job)::note);
    List<InputPart> parts = InputPart.of(job.input());
    for (InputPart part : parts) {
      out.accept(KV.of(part.number(), Parcel.of(InputPart.class, List.of(part))));
    }
    if (parts.isEmpty()) {
      out.accept(KV.of(0, Parcel.of(InputPart.class, parts)));
    }
  }

  private static void deal(
      RunSetup input,
      Sink<Sink<VideoRequest>> reading,
      Consumer<KV<Integer, Parcel<VideoRequest>>> out)
      throws IOException {
    try (var buckets = new Parcel.Sorter<Integer, VideoRequest>(VideoRequest.class, out)) {
      reading.accept(row -> buckets.add(RunSetup.bucketOf(row.id(), input.buckets()), row));
    }
  }

  private static Coder<KV<Integer, Parcel<VideoRequest>>> rowCoder() {
    return Parcel.keyed(VarIntCoder.of(), VideoRequest.class);
  }

  private static final class ScanFn
      extends DoFn<KV<Integer, Parcel<InputPart>>, KV<Integer, Parcel<VideoRequest>>> {
    private final JobSpec job;

    /** Kept, since reading some maps takes a scan of the first archive. */
    private transient @Nullable LabelMap labels;

    ScanFn(JobSpec job) {
      this.job = job;
    }

    @ProcessElement
    public void process(@Element KV<Integer, Parcel<InputPart>> parts, MultiOutputReceiver output)
        throws IOException {
      try (var parcels =
          new Parcel.Sorter<Integer, VideoRequest>(VideoRequest.class, output.get(ROWS)::output)) {
        InputTally tally =
            InputTally.of(
                job,
                (count, listed) ->
                    read(
                        parts.getValue().open(),
                        row -> {
                          count.accept(row);
                          parcels.add(parts.getKey(), row);
                        },
                        listed));
        output.get(TALLIES).output(tally);
      }
    }

    private void read(List<InputPart> parts, Sink<VideoRequest> rows, Sink<ListedRow> listed)
        throws IOException {
      if (labels == null) {
        labels = job.labels(note -> {});
      }
      Consumer<String> notes = BeamReporter.of(job)::note;
      if (parts.isEmpty()) {
        Inputs.read(job.input(), labels, notes, rows, listed);
      }
      for (InputPart part : parts) {
        part.read(job.input(), labels, notes, rows, listed);
      }
    }
  }
}
