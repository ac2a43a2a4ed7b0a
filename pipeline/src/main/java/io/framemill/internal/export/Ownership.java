package io.framemill.internal.export;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.format.ClipNames;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Decides whether a dataset may be exported into a folder. */
final class Ownership {
  private Ownership() {}

  /** Refuses another dataset's folder, and adopts one that has clips but no journal. */
  static void settle(
      Dataset dataset, ClipFiles clips, ExportFolder folder, Journal journal, MetadataFile metadata)
      throws IOException {
    boolean emptied =
        !folder.has(MetadataFile.NAME)
            && journal.clips().stream()
                .noneMatch(
                    clip ->
                        folder.has(clip + ExportFolder.VIDEO)
                            || folder.has(clip + ExportFolder.CAPTION));
    Journal.Owner owner = journal.earlierOwner().orElse(null);
    if (emptied) {
      // Whoever removes everything wants to start again, not to have every clip stay deleted.
      journal.clips().forEach(journal::forget);
    } else if (owner == null) {
      adopt(dataset, clips, folder, journal, metadata);
    } else if (!dataset.id().equals(Optional.of(owner.id()))) {
      throw new UsageException(
          "%s has the clips of another dataset, which was in %s; choose another folder, or empty this one"
              .formatted(folder.root(), owner.location()));
    }
  }

  /** The metadata says which clips were put there. No content is known to be export's own. */
  private static void adopt(
      Dataset dataset, ClipFiles clips, ExportFolder folder, Journal journal, MetadataFile metadata)
      throws IOException {
    Set<String> listed =
        metadata.files().stream()
            .map(file -> file.replaceFirst("\\.mp4$", ""))
            .filter(ClipNames.FORM.asMatchPredicate())
            .collect(toSet());
    if (!metadata.files().isEmpty() && !sharesAClip(dataset, clips, folder, listed)) {
      throw new UsageException(
          "%s is not from an export of %s: none of its clips is one of that dataset; choose another folder, or empty this one"
              .formatted(folder.location(MetadataFile.NAME), dataset.root()));
    }
    listed.forEach(clip -> journal.note(new Journal.Written(clip, true, Set.of(), Set.of())));
  }

  /** Two datasets may well have the same ids, so it takes the same bytes too. */
  private static boolean sharesAClip(
      Dataset dataset, ClipFiles clips, ExportFolder folder, Set<String> listed)
      throws IOException {
    AtomicBoolean shared = new AtomicBoolean();
    for (ShardLine shard : dataset.shardList()) {
      clips.read(
          shard,
          name -> !shared.get() && listed.contains(name) && folder.has(name + ExportFolder.VIDEO),
          clip ->
              shared.set(
                  folder
                      .checksumOfVideo(clip.name())
                      .equals(ExportFolder.checksumOfVideo(clip.mp4()))));
      if (shared.get()) {
        return true;
      }
    }
    return false;
  }
}
