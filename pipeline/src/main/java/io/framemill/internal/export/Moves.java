package io.framemill.internal.export;

import io.framemill.internal.row.ClipNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the clips of videos that were moved or renamed. They come back under new names, and a
 * person's work on them has to follow.
 */
final class Moves {
  private final Map<List<String>, Journal.Written> departed = new HashMap<>();

  /** Takes the {@linkplain ClipNames#videoOf videos} that the dataset has. */
  Moves(Journal journal, Set<String> videos) {
    for (String name : journal.clips()) {
      Journal.Written clip = journal.of(name);
      if (clip.placed() && !videos.contains(ClipNames.videoOf(name))) {
        for (String video : clip.videos()) {
          clip.captions()
              .forEach(
                  caption -> departed.put(List.of(ClipNames.placeOf(name), video, caption), clip));
        }
      }
    }
  }

  /**
   * Returns the clip that has left the dataset with the same place in its video, bytes and caption.
   */
  Optional<Journal.Written> earlierSelfOf(ExportedClip clip, String checksum) {
    return Optional.ofNullable(
        departed.remove(
            List.of(
                ClipNames.placeOf(clip.name()),
                checksum,
                ExportFolder.checksumOfCaption(clip.caption()))));
  }
}
