package io.framemill.internal.beam;

import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.columns.CarryOver;
import io.framemill.internal.dataset.ShardLine;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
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
    Coder<CarryOver.Entries> entries = SerializableCoder.of(CarryOver.Entries.class);
    var old =
        Steps.map(
            "ListOldFiles",
            start,
            KvCoder.of(StringUtf8Coder.of(), SerializableCoder.of(CarryOver.OldFile.class)),
            (any, out) ->
                carry.oldFiles().forEach(each -> out.accept(KV.of(each.file().location(), each))));
    var read =
        Steps.spreadAndMap(
            "ReadOldFiles",
            old,
            onCluster,
            KvCoder.of(StringUtf8Coder.of(), entries),
            (each, out) ->
                carry
                    .byLedgerFile(each.getValue(), BeamReporter.of(carry.run()))
                    .forEach((file, some) -> out.accept(KV.of(file, some))));
    var addressed =
        Steps.map(
            "FindShards",
            read.apply("GroupByLedgerFile", GroupByKey.create()),
            KvCoder.of(StringUtf8Coder.of(), entries),
            (file, out) ->
                carry.byShard(
                    file.getKey(),
                    file.getValue(),
                    (shard, some) -> out.accept(KV.of(Json.text(shard), some))));
    // These add up to the values that are lost, and to 0 if there is no old file.
    PCollectionList<Long> counts =
        PCollectionList.of(
                Steps.map("CountNothing", start, VarLongCoder.of(), (any, out) -> out.accept(0L)))
            .and(
                Steps.map(
                    "CountOld",
                    read,
                    VarLongCoder.of(),
                    (some, out) -> out.accept(some.getValue().values())))
            .and(
                Steps.map(
                    "Restore",
                    addressed.apply("GroupByShard", GroupByKey.create()),
                    VarLongCoder.of(),
                    (shard, out) ->
                        out.accept(
                            -carry.restore(
                                Json.MAPPER.readValue(shard.getKey(), ShardLine.class),
                                StreamSupport.stream(shard.getValue().spliterator(), false)
                                    .toList()))));
    return Steps.mapSum(
        "RemoveOldFiles",
        counts.apply(Flatten.pCollections()),
        Long::sum,
        StringUtf8Coder.of(),
        (lost, out) -> {
          carry.finish(inRows);
          if (lost > 0) {
            BeamReporter.of(carry.run())
                .note(
                    "The added columns lose "
                        + Words.count(lost, "value")
                        + " of clips that have changed or left; annotate makes what is missing");
          }
          out.accept(carry.run());
        });
  }
}
