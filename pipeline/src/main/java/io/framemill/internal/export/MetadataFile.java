package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.storage.Draft;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder's {@code metadata.jsonl}, as an export finds it. A copy of what export last wrote there
 * tells what a person has changed.
 */
final class MetadataFile {
  static final String NAME = "metadata.jsonl";
  private static final String COPY = ExportFolder.inState("last-metadata");
  private static final String DEPARTED = ExportFolder.inState("departed-metadata");

  // DiffSynth reads video and prompt. Hugging Face makes its video of file_name, if that follows.
  private static final List<String> FILE_KEYS = List.of("video", "file_name");
  private static final List<String> CAPTION_KEYS = List.of("prompt", "caption");

  private final ExportFolder folder;
  private final Optional<FileInfo> file;

  // Lines by the name of their video's file. They stay text, which takes far less memory.
  private final Map<String, String> found;
  private final Map<String, String> lastWritten;

  /** Those of clips that have left the folder, whose added keys are to come back with them. */
  private final Map<String, String> departed;

  private final Set<String> renewed = new HashSet<>();

  MetadataFile(ExportFolder folder) throws IOException {
    this.folder = folder;
    file = folder.stat(NAME);
    found = linesOf(file);
    lastWritten = linesOf(folder.stat(COPY));
    departed = linesOf(folder.stat(DEPARTED));
    departed.keySet().removeAll(found.keySet());
  }

  private Map<String, String> linesOf(Optional<FileInfo> list) throws IOException {
    Map<String, String> byVideo = new LinkedHashMap<>();
    int number = 0;
    for (String line : (list.isEmpty() ? "" : folder.text(list.get())).lines().toList()) {
      number++;
      Optional<JsonNode> cells = Json.tree(line);
      Optional<String> video = cells.flatMap(json -> textUnder(FILE_KEYS, json).findFirst());
      if (video.isPresent()) {
        byVideo.put(video.get(), line);
      } else if (!line.isBlank()) {
        throw new UsageException(
            "%s, line %s: %s"
                .formatted(
                    list.orElseThrow().location(),
                    number,
                    cells.isEmpty()
                        ? "it is not valid JSON; mend it, and export again"
                        : "it is not from an export, since it has no file_name; move the file, or"
                            + " choose another folder"));
      }
    }
    return byVideo;
  }

  private static Stream<String> textUnder(List<String> keys, JsonNode line) {
    return keys.stream().map(line::path).filter(JsonNode::isTextual).map(JsonNode::asText);
  }

  /** Returns the names of the video files that it lists. */
  Set<String> files() {
    return found.keySet();
  }

  /** Returns a video file's line; an empty one if it has none. */
  ObjectNode lineOf(String video) {
    return parse(found.get(video));
  }

  private static ObjectNode parse(@Nullable String line) {
    return line == null ? Json.object() : (ObjectNode) Json.tree(line).orElseThrow();
  }

  /**
   * Returns the caption that a person has given a clip, in its text file or its line, if one has.
   *
   * @param earlierName that which the clip had in the last export
   * @param stored the dataset's caption
   * @param isByAPerson whether a person wrote that
   */
  Optional<String> editedCaption(
      Journal.Written clip, String earlierName, String stored, boolean isByAPerson)
      throws IOException {
    Optional<String> own = folder.caption(clip.clip());
    Optional<String> inFile = own.isPresent() ? own : folder.caption(earlierName);
    String video = earlierName + ExportFolder.VIDEO;
    String listed =
        textUnder(CAPTION_KEYS, parse(lastWritten.get(video))).findFirst().orElse(stored);
    Predicate<String> isEdit = text -> !clip.yields(text, isByAPerson);
    // The file counts, unless only the line has changed since the last export.
    return inFile
        .filter(isEdit.and(text -> !ExportFolder.isSameCaption(text, listed)))
        .or(() -> captionOtherThan(listed, video))
        .or(() -> inFile)
        .filter(isEdit);
  }

  /** Returns a caption in a video file's line that is not the given one. */
  private Optional<String> captionOtherThan(String unedited, String video) {
    return textUnder(CAPTION_KEYS, lineOf(video))
        .filter(caption -> !ExportFolder.isSameCaption(caption, unedited))
        .findFirst();
  }

  /** Returns a video file's new line, which keeps any keys that a person has added. */
  ObjectNode newLine(String video, String earlierName, String caption, ObjectNode facts) {
    ObjectNode line = Json.object();
    FILE_KEYS.forEach(key -> line.put(key, video));
    withCaption(line, caption);
    renewed.add(video);
    Stream.of(facts, lineOf(video), lineOf(earlierName), parse(departed.get(video)))
        .flatMap(cells -> cells.properties().stream())
        .forEach(cell -> line.putIfAbsent(cell.getKey(), cell.getValue()));
    // Those of an overwritten dataset are not this one's.
    if (!facts.has(RowSchema.NUMBERS)) {
      line.remove(RowSchema.NUMBERS);
    }
    return line;
  }

  static ObjectNode withCaption(ObjectNode line, String caption) {
    CAPTION_KEYS.forEach(key -> line.put(key, caption));
    return line;
  }

  /**
   * Replaces the file in one step, once all its lines are written. An old one that is not known to
   * be export's own is kept. Returns where, if a person has surely changed it.
   */
  Optional<String> replace(Sink<OutputStream> lines) throws IOException {
    Optional<String> kept = Optional.empty();
    try (Draft draft = folder.draft(folder.location(NAME), Draft.Mode.REPLACE)) {
      lines.accept(draft.stream());
      // An export may take long enough for an edit.
      Optional<FileInfo> now = folder.stat(NAME);
      if (now.isPresent() && !(now.equals(file) && found.equals(lastWritten))) {
        String path = ExportFolder.inState("metadata-" + Hashes.hex(now.get()) + ".old");
        folder.copy(NAME, path);
        kept = Optional.of(folder.location(path));
      }
      keepDeparted();
      draft.publish();
    }
    folder.copy(NAME, COPY);
    return kept.filter(any -> !lastWritten.isEmpty());
  }

  private void keepDeparted() throws IOException {
    Map<String, String> all = new LinkedHashMap<>(found);
    all.keySet().removeAll(renewed);
    if (!all.isEmpty()) {
      all.putAll(departed);
      folder.put(DEPARTED, String.join("\n", all.values()).getBytes(UTF_8));
    }
  }
}
