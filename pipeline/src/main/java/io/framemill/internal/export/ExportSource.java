package io.framemill.internal.export;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Parallel;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.Selection;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.ShardLine;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The clips of a dataset that an export is to take.
 *
 * @param chosen those of each shard
 * @param leftOut the line that counts the others
 */
record ExportSource(
    Dataset dataset,
    Descriptor descriptor,
    List<AddedColumn> columns,
    Map<ShardLine, Selection.Chosen> chosen,
    Optional<String> leftOut) {
  /** Returns the choices, without the shards of which no clip is chosen. */
  Map<ShardLine, Selection.Chosen> toRead() {
    Map<ShardLine, Selection.Chosen> some = new LinkedHashMap<>(chosen);
    some.values().removeIf(clips -> clips.size() == 0);
    return some;
  }

  /** Refuses what would leave a folder empty, or write into the dataset. */
  static ExportSource of(Dataset dataset, String target, Exporter.Settings settings)
      throws IOException {
    Descriptor descriptor = dataset.complete();
    if (dataset.isOwnFolder(target)) {
      throw new UsageException(target + " is the dataset's own; choose another folder");
    }
    List<ShardLine> shards = dataset.shardList();
    if (shards.isEmpty()) {
      throw new JobException(
          "%s has no clip, so %s stays as it is; 'framemill inspect' says what became of its videos"
              .formatted(dataset.root(), target));
    }
    List<AddedColumn> columns = AddedColumn.whole(dataset, shards);
    Selection selection =
        Selection.of(dataset, columns, settings.rules(), settings.restoreDeleted());
    Map<ShardLine, Selection.Chosen> chosen = new LinkedHashMap<>();
    Parallel.map(shards, shard -> Map.entry(shard, selection.in(shard)))
        .forEach(shard -> chosen.put(shard.getKey(), shard.getValue()));
    Optional<String> leftOut =
        Selection.describe(chosen.values().stream().map(Selection.Chosen::leftOut).toList());
    if (chosen.values().stream().allMatch(some -> some.size() == 0)) {
      throw new JobException(
          "no clip of %s is left to export, so %s stays as it is. %s"
              .formatted(dataset.root(), target, leftOut.orElse("")));
    }
    return new ExportSource(dataset, descriptor, columns, chosen, leftOut);
  }
}
