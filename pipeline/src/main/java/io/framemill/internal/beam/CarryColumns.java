package io.framemill.internal.beam;

import io.framemill.internal.Json;
import io.framemill.internal.Reporter;
import io.framemill.internal.columns.CarryOver;
import io.framemill.internal.dataset.ShardLine;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * The steps of a {@link CarryOver}. They follow the input's one element, and give one when they are
 * done.
 */
final class CarryColumns extends PTransform<PCollection<String>, PCollection<String>> {
  private static final Coder<KV<String, CarryOver.Placed>> BY_OLD_FILE =
      KvCoder.of(StringUtf8Coder.of(), SerializableCoder.of(CarryOver.Placed.class));

  private final CarryOver carry;
  private final Set<String> inRows;
  private final boolean onCluster;

  /** Takes the names of the rows' own values. */
  CarryColumns(CarryOver carry, Set<String> inRows, boolean onCluster) {
    this.carry = carry;
    this.inRows = inRows;
    this.onCluster = onCluster;
  }

  @Override
  public PCollection<String> expand(PCollection<String> start) {
    Coder<CarryOver.Losses> losses = SerializableCoder.of(CarryOver.Losses.class);
    var shares =
        Steps.map(
            "ListOldFiles",
            start,
            KvCoder.of(
                StringUtf8Coder.of(), ListCoder.of(SerializableCoder.of(CarryOver.OldFile.class))),
            (any, out) ->
                carry
                    .oldFiles()
                    .forEach(share -> out.accept(KV.of(share.get(0).file().location(), share))));

    // Each later step has to run even if nothing reaches it from the one before.
    var everyFile =
        Steps.map(
            "PlaceNothing",
            shares,
            BY_OLD_FILE,
            (share, out) ->
                share
                    .getValue()
                    .forEach(old -> out.accept(keyed(new CarryOver.Placed(old, List.of())))));
    var none =
        Steps.map(
            "LoseNothing", start, losses, (any, out) -> out.accept(new CarryOver.Losses(0, 0)));
    var lost =
        Steps.map(
            "ClearOldFiles",
            PCollectionList.of(place(shares))
                .and(everyFile)
                .apply("AllPlaced", Flatten.pCollections())
                .apply("GroupByOldFile", GroupByKey.create()),
            losses,
            (old, out) -> out.accept(carry.clear(old.getValue(), reporter())));
    return Steps.mapSum(
        "Finish",
        PCollectionList.of(lost).and(none).apply("AllLosses", Flatten.pCollections()),
        CarryOver.Losses::plus,
        StringUtf8Coder.of(),
        (all, out) -> {
          carry.finish(all, inRows, reporter());
          out.accept(carry.run());
        });
  }

  /** Takes the old files' entries through the ledger to their shards. */
  private PCollection<KV<String, CarryOver.Placed>> place(
      PCollection<KV<String, List<CarryOver.OldFile>>> shares) {
    Coder<KV<String, CarryOver.Load>> loads =
        KvCoder.of(StringUtf8Coder.of(), SerializableCoder.of(CarryOver.Load.class));
    var read =
        Steps.spreadAndMap(
            "ReadOldFiles",
            shares,
            onCluster,
            loads,
            (share, out) ->
                carry
                    .byLedgerFile(share.getValue(), reporter())
                    .forEach((file, load) -> out.accept(KV.of(file, load))));
    var addressed =
        Steps.map(
            "FindShards",
            read.apply("GroupByLedgerFile", GroupByKey.create()),
            loads,
            (file, out) ->
                carry
                    .byShard(file.getKey(), file.getValue())
                    .forEach((shard, load) -> out.accept(KV.of(Json.text(shard), load))));
    return Steps.map(
        "Restore",
        addressed.apply("GroupByShard", GroupByKey.create()),
        BY_OLD_FILE,
        (shard, out) ->
            carry
                .restore(Json.MAPPER.readValue(shard.getKey(), ShardLine.class), shard.getValue())
                .forEach(some -> out.accept(keyed(some))));
  }

  private static KV<String, CarryOver.Placed> keyed(CarryOver.Placed some) {
    return KV.of(some.from().file().location(), some);
  }

  private Reporter reporter() {
    return BeamReporter.of(carry.run());
  }
}
