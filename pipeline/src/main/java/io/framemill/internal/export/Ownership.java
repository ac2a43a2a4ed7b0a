package io.framemill.internal.export;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.ClipNames;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Decides whether a dataset may be exported into a folder. */
final class Ownership {
  private Ownership() {}

  /**
   * Refuses another dataset's folder, and adopts one that has its clips but no journal.
   *
   * @param anyway whether to adopt any folder
   */
  static void claim(
      Dataset dataset,
      ClipFiles clips,
      ExportFolder folder,
      Journal journal,
      MetadataFile metadata,
      boolean anyway)
      throws IOException {
    Journal.Owner owner = journal.earlierOwner().orElse(null);
    if (isEmptied(folder, journal)) {
      // Whoever removes everything wants to start again, not to have every clip stay deleted.
      journal.clips().forEach(journal::forget);
    } else if (owner == null) {
      Set<String> listed = clipsIn(metadata);
      if (!anyway && !metadata.files().isEmpty() && !sharesAClip(dataset, clips, folder, listed)) {
        throw refusal(
            folder,
            "is not from an export of "
                + dataset.root()
                + ", whose clips differ from all its MP4s");
      }
      // The metadata says which clips were put there. No content is known to be export's own.
      listed.forEach(clip -> journal.note(new Journal.Written(clip, true, Set.of(), Set.of())));
    } else if (!anyway && !dataset.id().equals(Optional.of(owner.id()))) {
      throw refusal(
          folder, "has the clips of another dataset, which was in " + owner.location() + " then");
    } else if (!anyway
        && isCopyThatDiffers(dataset, new Dataset(dataset.storage(), owner.location()))) {
      throw refusal(
          folder,
          "has the clips of " + owner.location() + ", of which this is a copy with other rows");
    }
  }

  private static UsageException refusal(ExportFolder folder, String cause) {
    return new UsageException(
        folder.root()
            + " "
            + cause
            + "; choose another folder, or pass --adopt to give it to this dataset, with your"
            + " edits");
  }

  private static boolean isEmptied(ExportFolder folder, Journal journal) {
    return !folder.has(MetadataFile.NAME)
        && journal.clips().stream()
            .noneMatch(
                clip ->
                    folder.has(clip + ExportFolder.VIDEO)
                        || folder.has(clip + ExportFolder.CAPTION));
  }

  private static boolean isCopyThatDiffers(Dataset dataset, Dataset original) {
    try {
      return !original.equals(dataset)
          && original.id().equals(dataset.id())
          && !original.shardList().equals(dataset.shardList());
    } catch (IOException | UsageException e) {
      // What cannot be read there any longer has no claim to the folder.
      return false;
    }
  }

  private static Set<String> clipsIn(MetadataFile metadata) {
    return metadata.files().stream()
        .map(file -> file.replaceFirst("\\.mp4$", ""))
        .filter(ClipNames.FORM.asMatchPredicate())
        .collect(toSet());
  }

  /** Two datasets may well have the same ids, so it takes the same bytes too. */
  private static boolean sharesAClip(
      Dataset dataset, ClipFiles clips, ExportFolder folder, Set<String> listed)
      throws IOException {
    AtomicBoolean shared = new AtomicBoolean();
    for (ShardLine shard : dataset.shardList()) {
      clips.read(
          shard,
          row ->
              !shared.get()
                  && listed.contains(ClipNames.of(row))
                  && folder.has(ClipNames.of(row) + ExportFolder.VIDEO),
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
