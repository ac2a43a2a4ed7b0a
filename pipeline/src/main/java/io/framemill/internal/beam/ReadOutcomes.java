package io.framemill.internal.beam;

import static java.util.stream.Collectors.groupingBy;

import io.framemill.internal.Hashes;
import io.framemill.internal.dataset.Receipt;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.SerializableBiFunction;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * Reads plans and receipts on many workers, and sorts their outcomes into buckets by video.
 *
 * @param <I> what says which files to read
 * @param <K> the key of a bucket
 */
public final class ReadOutcomes<I, K>
    extends PTransform<PCollection<I>, PCollection<KV<K, Parcel<Outcome>>>> {
  /** Returns how many buckets there are to be, and the files. */
  @FunctionalInterface
  public interface Listing<I> extends Serializable {
    KV<Integer, List<FileInfo>> of(I input) throws IOException;
  }

  private final JobSpec job;
  private final Listing<I> listing;
  private final SerializableBiFunction<String, Integer, K> bucketOf;
  private final Coder<K> keyCoder;

  /** Takes the function that gives a bucket's key, for a video's id and the number of buckets. */
  public ReadOutcomes(
      JobSpec job,
      Listing<I> listing,
      SerializableBiFunction<String, Integer, K> bucketOf,
      Coder<K> keyCoder) {
    this.job = job;
    this.listing = listing;
    this.bucketOf = bucketOf;
    this.keyCoder = keyCoder;
  }

  @Override
  public PCollection<KV<K, Parcel<Outcome>>> expand(PCollection<I> input) {
    var shares =
        Steps.map("List", input, Parcel.keyed(VarIntCoder.of(), FileInfo.class), this::share);
    // In one process, each further step costs more at start-up than a second reader would save.
    var spread = job.onCluster() ? shares.apply(Redistribute.arbitrarily()) : shares;
    return Steps.map("Read", spread, Parcel.keyed(keyCoder, Outcome.class), this::read);
  }

  private void share(I input, Consumer<KV<Integer, Parcel<FileInfo>>> shares) throws IOException {
    KV<Integer, List<FileInfo>> listed = listing.of(input);
    // A plan stays with its receipts, which make most of its lines needless.
    var byCore =
        listed.getValue().stream()
            .collect(groupingBy(file -> Hashes.bucket("read", Receipt.groupOf(file), job.cores())));
    for (List<FileInfo> share : byCore.values()) {
      shares.accept(KV.of(listed.getKey(), Parcel.of(FileInfo.class, share)));
    }
  }

  private void read(KV<Integer, Parcel<FileInfo>> share, Consumer<KV<K, Parcel<Outcome>>> output)
      throws IOException {
    try (Parcel.Sorter<K, Outcome> buckets = new Parcel.Sorter<>(Outcome.class, output)) {
      Receipt.split(
          job.dataset().storage(),
          share.getValue().open(),
          (videoId, json) -> buckets.addJson(bucketOf.apply(videoId, share.getKey()), json));
    }
  }
}
