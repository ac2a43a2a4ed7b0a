package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.TextKind;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the kinds of text in written rows whose fingerprint does not record them. */
final class StoredText {
  /** A shard's videos are planned far apart, and each would read all of it again. */
  private static final Map<FileInfo, SoftReference<Map<String, Set<TextKind>>>> BY_SHARD =
      new ConcurrentHashMap<>();

  private StoredText() {}

  static Set<TextKind> kindsIn(Dataset dataset, Outcome rows) throws IOException {
    FileInfo shard =
        dataset.storage().find(dataset.path(Dataset.Folder.DATA, requireNonNull(rows.shard())));
    Map<String, Set<TextKind>> known =
        Optional.ofNullable(BY_SHARD.get(shard)).map(SoftReference::get).orElse(null);
    if (known == null) {
      known = read(dataset, shard);
      BY_SHARD.put(shard, new SoftReference<>(known));
    }
    return known.getOrDefault(rows.videoId(), Set.of());
  }

  private static Map<String, Set<TextKind>> read(Dataset dataset, FileInfo shard) {
    Map<String, Set<TextKind>> kinds = new HashMap<>();
    try {
      dataset.read(
          shard,
          false,
          row ->
              kinds.computeIfAbsent(
                  row.header().video().videoId(), id -> TextKind.heldBy(row.header().video())));
    } catch (IOException e) {
      throw new JobException(
          "reading the text of %s failed (%s); if 'framemill verify' names that shard, remove it"
              .formatted(shard.location(), Words.cause(e)),
          e);
    }
    return kinds;
  }
}
