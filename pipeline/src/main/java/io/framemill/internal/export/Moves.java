package io.framemill.internal.export;

import io.framemill.internal.row.ClipNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the clips that come back under new names, so that a person's work can follow them: those of
 * a video that was moved or renamed, and those that are now numbered in another way.
 */
final class Moves {
  private final Map<List<String>, Journal.Written> departed = new HashMap<>();

  /** By their video and their bytes, which a still scene's clips may share. */
  private final Map<List<String>, List<Journal.Written>> ofPresentVideos = new HashMap<>();

  /** Takes the {@linkplain ClipNames#videoOf videos} that the dataset has. */
  Moves(Journal journal, Set<String> videos) {
    for (String name : journal.clips()) {
      Journal.Written clip = journal.of(name);
      for (String checksum : clip.placed() ? clip.videos() : Set.<String>of()) {
        if (videos.contains(ClipNames.videoOf(name))) {
          ofPresentVideos
              .computeIfAbsent(List.of(ClipNames.videoOf(name), checksum), any -> new ArrayList<>())
              .add(clip);
        } else {
          clip.captions()
              .forEach(
                  caption ->
                      departed.put(List.of(ClipNames.placeOf(name), checksum, caption), clip));
        }
      }
    }
  }

  /**
   * Returns the clip with the same bytes that its video had under another numbering; or else the
   * one that has left the dataset with the same place in its video, bytes and caption.
   */
  Optional<Journal.Written> earlierSelfOf(ExportedClip clip, String checksum) {
    String name = clip.name();
    List<Journal.Written> same =
        ofPresentVideos.getOrDefault(List.of(ClipNames.videoOf(name), checksum), new ArrayList<>());
    Optional<Journal.Written> renumbered =
        same.stream().filter(old -> !ClipNames.areNumberedAlike(old.clip(), name)).findFirst();
    renumbered.ifPresent(same::remove);
    return renumbered.or(
        () ->
            Optional.ofNullable(
                departed.remove(
                    List.of(
                        ClipNames.placeOf(name),
                        checksum,
                        ExportFolder.checksumOfCaption(clip.caption())))));
  }
}
