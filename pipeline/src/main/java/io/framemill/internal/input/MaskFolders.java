package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells folders of masks from folders of frames, by the layout of DAVIS and YouTube-VOS. */
final class MaskFolders {
  private static final Pattern MASKS = Pattern.compile("(?is)(.*?/)??Annotations[^/]*(/.*)?");

  private final Storage storage;
  private final String root;
  private final Map<String, Boolean> exists = new HashMap<>();
  private final List<String> found = new ArrayList<>();

  MaskFolders(Storage storage, String root) {
    this.storage = storage;
    this.root = root;
  }

  /** Returns whether a folder of images holds the masks of another, and if so remembers it. */
  boolean claims(String folder) throws IOException {
    Matcher masks = MASKS.matcher(folder);
    if (!masks.matches()) {
      return false;
    }
    String frames = Locations.resolve(root, requireNonNullElse(masks.group(1), "") + "JPEGImages");
    if (!exists.containsKey(frames)) {
      exists.put(frames, storage.stat(frames).isPresent());
    }
    return exists.getOrDefault(frames, false) && found.add(folder);
  }

  /** Returns what to tell the user, if there were any. */
  Optional<String> note() {
    return found.stream()
        .findFirst()
        .map(
            first ->
                ("Passed over %s of annotations, such as %s: they are masks, not videos. To store"
                        + " them beside the frames, list the videos in a manifest with a mask"
                        + " column (docs/inputs.md has the command)")
                    .formatted(Words.count(found.size(), "folder"), Words.quoted(first)));
  }
}
