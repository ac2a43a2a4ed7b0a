package io.framemill.internal.plan;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Outcome;
import io.framemill.internal.input.HeldText;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells what text written rows hold: by their fingerprint, or else by reading their shard. */
final class StoredText {
  /** A shard's videos are planned far apart, and each would read all of it again. */
  private static final Map<FileInfo, SoftReference<Map<String, HeldText>>> BY_SHARD =
      new ConcurrentHashMap<>();

  private StoredText() {}

  static Optional<HeldText> recorded(Outcome rows) {
    return Optional.ofNullable(rows.fingerprint().heldText()).map(HeldText::parse);
  }

  static HeldText read(Dataset dataset, Outcome rows) throws IOException {
    FileInfo shard =
        dataset.storage().find(dataset.path(Dataset.Folder.DATA, requireNonNull(rows.shard())));
    Map<String, HeldText> known =
        Optional.ofNullable(BY_SHARD.get(shard)).map(SoftReference::get).orElse(null);
    if (known == null) {
      known = read(dataset, shard);
      BY_SHARD.put(shard, new SoftReference<>(known));
    }
    return known.getOrDefault(rows.videoId(), new HeldText(Set.of(), 0));
  }

  private static Map<String, HeldText> read(Dataset dataset, FileInfo shard) {
    Map<String, HeldText> byVideo = new HashMap<>();
    try {
      dataset.read(
          shard,
          false,
          row ->
              byVideo.computeIfAbsent(
                  row.header().video().videoId(), id -> HeldText.of(row.header().video())));
    } catch (IOException e) {
      throw new JobException(
          "reading the text of %s failed (%s); if 'framemill verify' names that shard, remove it"
              .formatted(shard.location(), Words.cause(e)),
          e);
    }
    return byVideo;
  }
}
