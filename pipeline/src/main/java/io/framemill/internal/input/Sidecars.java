package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files beside a video that bear its name: NAME.txt is its caption, and NAME.json its row. */
final class Sidecars {
  /** There may be something to say of each of a million files, such as its encoding. */
  private static final int MAX_NOTES = 10;

  private final InputSpec input;
  private final Consumer<String> notes;
  private long noted;

  Sidecars(InputSpec input, Consumer<String> notes) {
    this.input = input;
    this.notes = notes;
  }

  /** Returns what a video's files say; nothing if it has none. */
  ObjectNode rowOf(VideoLocation video) throws IOException {
    boolean isOneFile = !video.list() && !video.isNamed() && video.found() == null;
    return isOneFile ? row(open(video, "txt"), open(video, "json")) : Json.object();
  }

  static ObjectNode row(Optional<TextFile> caption, Optional<TextFile> json) throws IOException {
    ObjectNode row = Json.object();
    String text = caption.isEmpty() ? "" : caption.get().text();
    if (!text.isEmpty()) {
      row.put(ColumnRole.CAPTION.key(), text);
    }
    if (json.isPresent()) {
      JsonTable.readObject(json.get())
          .properties()
          .forEach(cell -> row.putIfAbsent(cell.getKey(), cell.getValue()));
    }
    return row;
  }

  /** Returns a manifest's row, with what it lacks filled in from a video's files. */
  ObjectNode addTo(ObjectNode row, VideoLocation video) throws IOException {
    ObjectNode beside = rowOf(video);
    ObjectNode whole = Json.object();
    for (Map.Entry<String, JsonNode> cell : row.properties()) {
      String meaning = ColumnRole.meaning(cell.getKey());
      List<String> rivals =
          beside.properties().stream()
              .map(Map.Entry::getKey)
              .filter(key -> ColumnRole.meaning(key).equals(meaning))
              .toList();
      if (rivals.isEmpty() || !Template.isBlank(cell.getValue())) {
        whole.set(cell.getKey(), cell.getValue());
        beside.remove(rivals);
      }
    }
    return whole.setAll(beside);
  }

  /** Returns where a video's file of some extension would be. */
  static String beside(VideoLocation video, String extension) {
    return VideoLocation.stem(Locations.withoutQuery(video.locations().get(0))) + "." + extension;
  }

  private Optional<TextFile> open(VideoLocation video, String extension) throws IOException {
    Optional<FileInfo> file =
        input
            .storage()
            .stat(beside(video, extension))
            .filter(found -> !found.folder() && found.size() > 0);
    return file.isEmpty()
        ? Optional.empty()
        : Optional.of(new TextFile(input.storage(), file.get(), input.charset(), this::note));
  }

  /** Opens one whose bytes are at hand. */
  TextFile open(FileInfo file, TextFile.Bytes bytes, @Nullable String charset) throws IOException {
    return new TextFile(bytes, file, charset, this::note);
  }

  private void note(String text) {
    if (++noted <= MAX_NOTES) {
      notes.accept(text + (noted == MAX_NOTES ? ". More such files are not named" : ""));
    }
  }
}
