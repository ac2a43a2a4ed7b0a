package io.framemill.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.request.TextKind;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.JsonTable;
import io.framemill.internal.table.Template;
import io.framemill.internal.table.TextFile;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A row of a manifest, or of the files beside a video.
 *
 * @param sources the kinds of text that it speaks for, beyond what its columns' roles tell
 */
record TextRow(ObjectNode cells, Set<TextKind> sources) {
  static TextRow none() {
    return new TextRow(Json.object(), Set.of());
  }

  /** A row that only names its video says nothing of the cells that an earlier one had. */
  static TextRow ofManifest(ObjectNode cells) {
    boolean hasText =
        cells.properties().stream()
            .map(cell -> ColumnRole.meaning(cell.getKey()))
            .anyMatch(
                column ->
                    !column.equals(ColumnRole.VIDEO.key()) && !column.equals(ColumnRole.ID.key()));
    return new TextRow(cells, hasText ? Set.of(TextKind.ANNOTATIONS) : Set.of());
  }

  /** Returns the row of NAME.txt, NAME.json and NAME.cls. An empty file clears what it gave. */
  static TextRow ofFiles(
      Optional<TextFile> caption, Optional<TextFile> json, Optional<TextFile> label)
      throws IOException {
    ObjectNode cells = Json.object();
    Set<TextKind> sources = EnumSet.noneOf(TextKind.class);
    if (caption.isPresent()) {
      sources.add(TextKind.TXT_FILE);
      put(ColumnRole.CAPTION, caption.get(), cells, () -> sources.add(TextKind.CAPTION));
    }
    if (json.isPresent()) {
      ObjectNode object = JsonTable.readObject(json.get());
      object.properties().forEach(cell -> cells.putIfAbsent(cell.getKey(), cell.getValue()));
      sources.addAll(Set.of(TextKind.JSON_FILE, TextKind.ANNOTATIONS));
      sources.addAll(object.isEmpty() ? Set.of(TextKind.CAPTION, TextKind.LABEL) : Set.of());
    }
    if (label.isPresent()) {
      put(ColumnRole.LABEL, label.get(), cells, () -> sources.add(TextKind.LABEL));
    }
    return new TextRow(cells, sources);
  }

  /** Returns the row whose one cell is a file's text. */
  static TextRow ofField(String name, TextFile file) throws IOException {
    return ofManifest(Json.object().put(asksForWork(name) ? name + "_txt" : name, file.text()));
  }

  /** Returns the row that a file of JSON is; what is no object becomes its one cell. */
  static TextRow ofJsonField(String name, TextFile file) throws IOException {
    JsonNode value = JsonTable.readValue(file);
    ObjectNode cells = Json.object();
    // Such a file tells of the video, as yt-dlp's does. Its id or start asks for nothing.
    value
        .properties()
        .forEach(
            cell ->
                cells.set(
                    asksForWork(cell.getKey()) ? name + "_" + cell.getKey() : cell.getKey(),
                    cell.getValue()));
    return ofManifest(value.isObject() ? cells : cells.set(name, value));
  }

  private static boolean asksForWork(String column) {
    return Stream.of(
            ColumnRole.ID,
            ColumnRole.START,
            ColumnRole.END,
            ColumnRole.IMAGE,
            ColumnRole.MASK,
            ColumnRole.PARAMS)
        .anyMatch(role -> role.key().equals(ColumnRole.meaning(column)));
  }

  private static void put(ColumnRole role, TextFile file, ObjectNode cells, Runnable ifEmpty)
      throws IOException {
    String text = file.text();
    if (text.isEmpty()) {
      ifEmpty.run();
    } else {
      cells.put(role.key(), text);
    }
  }

  /** Returns this row, with what it lacks filled in from another. */
  TextRow filledFrom(TextRow other) {
    ObjectNode beside = Json.object().setAll(other.cells);
    ObjectNode whole = Json.object();
    for (Map.Entry<String, JsonNode> cell : cells.properties()) {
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
    return new TextRow(whole.setAll(beside), sourcesWith(other.sources));
  }

  Set<TextKind> sourcesWith(Set<TextKind> more) {
    Set<TextKind> all = EnumSet.noneOf(TextKind.class);
    all.addAll(sources);
    all.addAll(more);
    return all;
  }
}
