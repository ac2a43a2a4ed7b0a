package io.framemill.internal.beam;

import io.framemill.internal.annotate.CopySearch;
import io.framemill.internal.copies.Index;
import io.framemill.internal.copies.Match;
import io.framemill.internal.copies.Sketch;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PDone;

/** The steps of a {@link CopySearch}, with the shuffles between them. */
public final class FindCopies extends PTransform<PBegin, PDone> {
  /** Makes records of those that have one key. */
  @FunctionalInterface
  private interface Step<I, O> extends Serializable {
    List<O> run(int key, List<I> records) throws IOException;
  }

  private final CopySearch search;
  private final boolean onCluster;

  public FindCopies(CopySearch search, boolean onCluster) {
    this.search = search;
    this.onCluster = onCluster;
  }

  @Override
  public PDone expand(PBegin begin) {
    PCollection<KV<Integer, Integer>> shares =
        Steps.map(
            "ListShares",
            begin.apply(Impulse.create()),
            KvCoder.of(VarIntCoder.of(), VarIntCoder.of()),
            (any, out) ->
                IntStream.range(0, search.shares())
                    .forEach(share -> out.accept(KV.of(share, share))));
    PCollection<KV<Integer, byte[]>> sketches =
        Steps.spreadAndMap(
            "Index",
            shares,
            onCluster,
            KvCoder.of(VarIntCoder.of(), ByteArrayCoder.of()),
            (share, out) ->
                search
                    .index(share.getKey())
                    .forEach((bucket, some) -> out.accept(KV.of(bucket, Sketch.pack(some)))));
    PCollection<KV<Integer, Parcel<Index.Candidate>>> candidates =
        Steps.map(
            "Search",
            sketches.apply("GroupByBucket", GroupByKey.create()),
            Parcel.keyed(VarIntCoder.of(), Index.Candidate.class),
            (bucket, out) ->
                send(
                    search.search(bucket.getKey(), Sketch.unpack(bucket.getValue())),
                    Index.Candidate.class,
                    found -> CopySearch.shareOf(found.clip()),
                    out));
    var probes =
        then(
            "Probe",
            candidates,
            search::probe,
            CopySearch.Probe.class,
            probe -> CopySearch.shareOf(probe.other()));
    var matches = then("Compare", probes, search::compare, Match.class, any -> 0);
    var marks =
        then(
            "Decide",
            matches,
            (any, all) -> search.decide(all),
            CopySearch.Mark.class,
            mark -> CopySearch.shareOf(mark.clip()));
    // A share without a copy is written too.
    PCollection<KV<Integer, Parcel<CopySearch.Mark>>> none =
        Steps.map(
            "MarkNothing",
            shares,
            marks.getCoder(),
            (share, out) -> {
              if (share.getKey() >= search.firstOwn()) {
                out.accept(KV.of(share.getKey(), Parcel.of(CopySearch.Mark.class, List.of())));
              }
            });
    Steps.map(
        "Write",
        PCollectionList.of(marks)
            .and(none)
            .apply("AllMarks", Flatten.pCollections())
            .apply("GroupByShare", GroupByKey.create()),
        VoidCoder.of(),
        (share, out) -> search.write(share.getKey(), Parcel.openAll(share.getValue())));
    return PDone.in(begin.getPipeline());
  }

  private static <I, O> PCollection<KV<Integer, Parcel<O>>> then(
      String name,
      PCollection<KV<Integer, Parcel<I>>> input,
      Step<I, O> step,
      Class<O> type,
      SerializableFunction<O, Integer> key) {
    return Steps.map(
        name,
        input.apply(name + ".Group", GroupByKey.create()),
        Parcel.keyed(VarIntCoder.of(), type),
        (group, out) ->
            send(step.run(group.getKey(), Parcel.openAll(group.getValue())), type, key, out));
  }

  private static <T> void send(
      List<T> records,
      Class<T> type,
      SerializableFunction<T, Integer> key,
      Consumer<KV<Integer, Parcel<T>>> out)
      throws IOException {
    try (Parcel.Sorter<Integer, T> parcels = new Parcel.Sorter<>(type, out)) {
      for (T record : records) {
        parcels.add(key.apply(record), record);
      }
    }
  }
}
