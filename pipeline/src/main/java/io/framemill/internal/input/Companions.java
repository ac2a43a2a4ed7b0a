package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What lies among a folder's videos and belongs to them: captions, rows and masks. */
final class Companions {
  /** A hint needs only one pair, so the names of so many files are enough. */
  private static final int WATCHED_NAMES = 20_000;

  /** DAVIS and YouTube-VOS have this folder beside one named JPEGImages. */
  private static final Pattern MASKS = Pattern.compile("(?s)(.*?/)??Annotations[^/]*(/.*)?");

  private final InputSpec input;
  private final String root;
  private final Consumer<String> notes;
  private final Set<String> videoStems = new HashSet<>();
  private final Map<String, String> sidecarsByStem = new LinkedHashMap<>();
  private final Map<String, Boolean> hasFrames = new HashMap<>();
  private long maskFolders;
  private String firstMasks = "";

  Companions(InputSpec input, String root, Consumer<String> notes) {
    this.input = input;
    this.root = root;
    this.notes = notes;
  }

  void noticeVideo(String path) {
    if (videoStems.size() < WATCHED_NAMES) {
      videoStems.add(VideoLocation.stem(path));
    }
  }

  void noticeFile(String path) {
    if (sidecarsByStem.size() < WATCHED_NAMES
        && Sidecars.EXTENSIONS.stream().anyMatch(extension -> path.endsWith("." + extension))) {
      sidecarsByStem.putIfAbsent(path.substring(0, path.lastIndexOf('.')), path);
    }
  }

  /** Returns whether a folder of images holds the masks of another, and so is no video. */
  boolean passesOver(String folder) throws IOException {
    Matcher masks = MASKS.matcher(folder);
    if (!masks.matches()) {
      return false;
    }
    String frames = requireNonNullElse(masks.group(1), "") + "JPEGImages";
    if (!hasFrames.containsKey(frames)) {
      hasFrames.put(frames, input.storage().stat(Locations.resolve(root, frames)).isPresent());
    }
    boolean isMasks = hasFrames.getOrDefault(frames, false);
    if (isMasks && maskFolders++ == 0) {
      firstMasks = folder;
    }
    return isMasks;
  }

  /** Tells the user what was not used. */
  void tell() {
    if (!input.sidecars()) {
      sidecarsByStem.entrySet().stream()
          .filter(file -> videoStems.contains(file.getKey()))
          .findFirst()
          .ifPresent(
              file ->
                  notes.accept(
                      "Files such as %s lie beside the videos; --sidecars reads them as captions and rows"
                          .formatted(Words.quoted(file.getValue()))));
    }
    if (maskFolders > 0) {
      notes.accept(
          ("Passed over %s of annotations, such as %s: they are masks, not videos. To store them"
                  + " beside the frames, list the videos in a manifest with a mask column"
                  + " (docs/inputs.md has the command)")
              .formatted(Words.count(maskFolders, "folder"), Words.quoted(firstMasks)));
    }
  }
}
