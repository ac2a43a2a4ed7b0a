package io.framemill.internal.columns;

import static java.util.stream.Collectors.toMap;

import io.framemill.internal.Hashes;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.tensor.SoundTensor;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells a view's stored frames and sound from any others, in every shard format. Datasets store it.
 */
public final class FramesHash {
  // Processors compute both, at many times the speed of any longer hash.
  private final CRC32C first = new CRC32C();
  private final CRC32 second = new CRC32();

  /** Returns those of some views of a shard, by id. */
  public static Map<String, String> of(Dataset dataset, ShardLine shard, Set<String> ids)
      throws IOException {
    Map<String, FramesHash> hashes = new HashMap<>();
    dataset.read(
        dataset.intact(shard),
        row -> ids.contains(row.viewId()),
        part -> hashes.computeIfAbsent(part.header().viewId(), id -> new FramesHash()).add(part));
    return hashes.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, hash -> hash.getValue().toString()));
  }

  /** Takes the view's next part. */
  public void add(Row part) {
    Stream.concat(Stream.ofNullable(part.frames()), part.tensor(SoundTensor.NAME).stream())
        .flatMap(value -> Row.contentOf(value).stream())
        .forEach(
            bytes -> {
              first.update(bytes);
              second.update(bytes);
            });
  }

  @Override
  public String toString() {
    return Hashes.spell(first) + Hashes.spell(second);
  }
}
