package io.framemill;

import io.framemill.internal.beam.ShardSteps;
import io.framemill.internal.beam.Steps;
import java.io.Serializable;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/**
 * The output of {@link DecodeFrames} or {@link ResizeFrames}: parts of clips, and the bookkeeping
 * that {@link WriteDataset} needs to tell a whole video from one that lost a part.
 *
 * @param <T> the kind of part
 */
public final class Parts<T> implements PInput, POutput {
  static final TupleTag<KV<String, ShardSteps.PieceFailure>> FAILURES = new TupleTag<>("failures");

  private final PCollection<T> parts;
  final PCollection<KV<String, ShardSteps.DecodedShard>> shards;
  final PCollection<KV<String, ShardSteps.PieceFailure>> failed;

  Parts(
      PCollection<T> parts,
      PCollection<KV<String, ShardSteps.DecodedShard>> shards,
      PCollection<KV<String, ShardSteps.PieceFailure>> failed) {
    this.parts = parts;
    this.shards = shards;
    this.failed = failed;
  }

  static <V extends Serializable> Coder<KV<String, V>> byShard(Class<V> type) {
    return KvCoder.of(StringUtf8Coder.of(), SerializableCoder.of(type));
  }

  /** Returns the parts. */
  public PCollection<T> parts() {
    return parts;
  }

  /** Returns this with the output of a step of your own, which must pass each part on once. */
  public Parts<T> withParts(PCollection<T> changed) {
    return new Parts<>(changed.setCoder(parts.getCoder()), shards, failed);
  }

  /** Returns the failures so far. Videos that could not be planned are only in the ledger. */
  public PCollection<VideoFailure> failures() {
    return Steps.map(
        failed.getName() + ".Failures",
        failed,
        VideoFailure.coder(),
        (failure, out) ->
            out.accept(VideoFailure.of(failure.getValue().videoId(), failure.getValue().cause())));
  }

  /** Applies the next transform. */
  public <O extends POutput> O apply(PTransform<Parts<T>, O> transform) {
    return Pipeline.applyTransform(this, transform);
  }

  @Override
  public Pipeline getPipeline() {
    return parts.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return Map.of(
        new TupleTag<>("parts"), parts, new TupleTag<>("shards"), shards, FAILURES, failed);
  }

  @Override
  public void finishSpecifyingOutput(
      String transformName, PInput input, PTransform<?, ?> transform) {}
}
