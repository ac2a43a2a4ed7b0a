package io.framemill.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.framemill.internal.Hashes;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.shard.ParquetFormat;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.shard.WebDatasetFeatures;
import io.framemill.internal.shard.WebDatasetFormat;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.HuggingFaceConfig;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.SoundTensor;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The {@code README.md} that tells Hugging Face's {@code datasets} which files hold rows. Without
 * it, that library takes the receipts for Parquet, by their names.
 */
public final class DatasetCard {
  /** A README with any other bytes is the user's, so these cannot change. */
  private static final byte[] CONTENT =
      """
      ---
      configs:
      - config_name: default
        data_files:
        - split: train
          path: data/*.parquet
      ---

      Video clips made by Framemill. Each row of `data/*.parquet` is one view of one clip, or a part of
      that. `dataset.json` has the settings and counts, and `videos/` says what became of each video.
      """
          .getBytes(UTF_8);

  private DatasetCard() {}

  /** Writes the card of a Parquet dataset if it has no README, and takes it from any other. */
  public static void update(Dataset dataset, ShardFormat format) throws IOException {
    String location = Locations.child(dataset.root(), "README.md");
    Optional<FileInfo> present = dataset.storage().stat(location);
    if (format instanceof ParquetFormat && present.isEmpty()) {
      dataset.put(location, CONTENT, Draft.Mode.KEEP_EXISTING);
    } else if (!(format instanceof ParquetFormat)
        && present.isPresent()
        && isOwn(dataset, present.get())) {
      dataset.storage().delete(location);
    }
  }

  /**
   * Names a finished dataset's shards and their version, unless a README of the user's may do that.
   */
  static void seal(Dataset dataset, Descriptor descriptor, RowSchema schema) throws IOException {
    Map<String, String> settings = descriptor.settings();
    HuggingFaceConfig config = new HuggingFaceConfig(dataset.storage(), dataset.root());
    ShardFormat format = requireNonNull(ShardFormat.BY_NAME.get(settings.get("format")));
    boolean tars = format instanceof WebDatasetFormat;
    Optional<FileInfo> readme =
        dataset.storage().stat(Locations.child(dataset.root(), "README.md"));
    if ((tars || format instanceof ParquetFormat)
        && (readme.isEmpty() || isOwn(dataset, readme.get()))) {
      config.write(
          List.of("data/*." + format.extension()),
          Hashes.hex(
              dataset.id().orElse(""), dataset.storage().find(dataset.shardListPath()).version()),
          tars
              ? WebDatasetFeatures.of(
                  schema,
                  requireNonNull(settings.get("encoding")),
                  descriptor.tensor().dtype(),
                  descriptor.sound().stream()
                      .map(any -> new WebDatasetFeatures.Extra(SoundTensor.NAME, Dtype.FLOAT32, 2))
                      .toList())
              : "",
          dataset.path(Dataset.Folder.SCRATCH));
    } else {
      config.remove();
    }
  }

  private static boolean isOwn(Dataset dataset, FileInfo readme) throws IOException {
    try (InputStream in = dataset.storage().read(readme)) {
      return Arrays.equals(in.readNBytes(CONTENT.length + 1), CONTENT);
    }
  }
}
