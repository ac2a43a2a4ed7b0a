package io.framemill.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.table.ChatColumns;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Template;
import io.framemill.internal.table.TextLists;
import io.framemill.internal.trainers.ChatSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A manifest's row in the form that trainers of language models share. */
final class Conversation {
  static final String MESSAGES = "messages";
  static final String VIDEOS = "videos";
  static final String IMAGES = "images";
  static final String AUDIOS = "audios";

  private static final String ROLE = "role";
  private static final String CONTENT = "content";
  private static final String USER = "user";
  private static final String ASSISTANT = "assistant";
  private static final Map<String, String> ROLES = Map.of("human", USER, "gpt", ASSISTANT);

  /** The cells that have not been made into anything else. */
  private final ObjectNode others;

  private final List<ObjectNode> turns = new ArrayList<>();
  private final Map<String, List<JsonNode>> media = new TreeMap<>();
  private boolean hasSpareTags;

  private Conversation(ObjectNode row) {
    others = row;
  }

  /** Reads a row that has so many videos, if it is a conversation. */
  static Optional<Conversation> of(String row, int videos) {
    Conversation talk = new Conversation((ObjectNode) Json.tree(row).orElseThrow());
    talk.take("video", VIDEOS);
    talk.media.put(
        IMAGES,
        talk.take("image", IMAGES).stream()
            .flatMap(Conversation::entries)
            .collect(toCollection(ArrayList::new)));
    talk.media.put(
        AUDIOS,
        talk.take("audio", AUDIOS).stream()
            .flatMap(Conversation::entries)
            .collect(toCollection(ArrayList::new)));
    talk.readTurns();
    if (talk.turns.stream().noneMatch(turn -> turn.path(ROLE).asText().equals(USER))) {
      return Optional.empty();
    }
    talk.fitTags(videos);
    return Optional.of(talk);
  }

  /** Removes some columns, and returns those of their cells that are filled. */
  private List<JsonNode> take(String... names) {
    List<String> keys =
        others.properties().stream()
            .map(Map.Entry::getKey)
            .filter(key -> List.of(names).contains(ColumnRole.normalise(key)))
            .toList();
    return keys.stream().map(others::remove).filter(cell -> !Template.isBlank(cell)).toList();
  }

  private boolean has(String name) {
    return others.properties().stream()
        .anyMatch(
            cell ->
                ColumnRole.normalise(cell.getKey()).equals(name)
                    && !Template.isBlank(cell.getValue()));
  }

  /** A table's cell spells its list as text. */
  private static Stream<JsonNode> entries(JsonNode cell) {
    JsonNode list =
        cell.isTextual()
            ? TextLists.parse(cell.asText()).or(() -> Json.tree(cell.asText())).orElse(cell)
            : cell;
    return list.isArray() ? Json.items(list) : Stream.of(cell);
  }

  private void readTurns() {
    take(ChatColumns.TURNS.toArray(String[]::new)).stream()
        .limit(1)
        .flatMap(Conversation::entries)
        .filter(JsonNode::isObject)
        .forEach(turn -> add((ObjectNode) turn));
    for (List<String> pair : ChatColumns.PAIRS) {
      if (turns.isEmpty() && has(pair.get(0)) && has(pair.get(1))) {
        take("history").stream()
            .flatMap(Conversation::entries)
            .forEach(past -> addPair(past.path(0).asText(), past.path(1).asText()));
        addPair(textOf(pair.get(0), "input"), textOf(pair.get(1)));
      }
    }
    String system = textOf("system");
    if (!system.isEmpty()
        && turns.stream().noneMatch(turn -> turn.path(ROLE).asText().equals("system"))) {
      turns.add(0, turn("system", system));
    }
  }

  private String textOf(String... names) {
    return Stream.of(names)
        .flatMap(name -> take(name).stream())
        .map(Template::textOf)
        .collect(joining("\n"));
  }

  private void addPair(String question, String answer) {
    turns.addAll(List.of(turn(USER, question), turn(ASSISTANT, answer)));
  }

  private static ObjectNode turn(String role, String content) {
    return Json.object().put(ROLE, role).put(CONTENT, content);
  }

  /** LLaVA spells a turn with from and value. */
  private void add(ObjectNode spelled) {
    boolean isLlava = !spelled.hasNonNull(ROLE);
    String role = spelled.path(isLlava ? "from" : ROLE).asText();
    JsonNode content = spelled.path(isLlava ? "value" : CONTENT);
    String text =
        content.isArray()
            ? Json.items(content).map(this::textOfPart).collect(joining())
            : content.asText("");
    turns.add(
        turn(ROLES.getOrDefault(role, role), text)
            .setAll(spelled.remove(List.of(ROLE, CONTENT, "from", "value"))));
  }

  /** A part that is a file becomes a tag. */
  private String textOfPart(JsonNode part) {
    String type = part.path("type").asText().replaceFirst("_url$", "");
    if (!List.of("video", "image", "audio").contains(type)) {
      return part.path("text").asText(part.asText());
    }
    List<JsonNode> files = media.get(type + "s");
    Stream.of(part.path(type), part.path("path"), part.path("url"), part.at("/image_url/url"))
        .filter(file -> files != null && file.isTextual() && !files.contains(file))
        .findFirst()
        .ifPresent(file -> requireNonNull(files).add(file));
    return "<" + type + ">";
  }

  /** Gives each file a tag. LLaVA's sets mark a video as an image, and others not at all. */
  private void fitTags(int videos) {
    for (ObjectNode turn : turns) {
      while (files(IMAGES).isEmpty()
          && count("<video>") < videos
          && content(turn).contains("<image>")) {
        turn.put(CONTENT, content(turn).replaceFirst("<image>", "<video>"));
      }
    }
    ObjectNode first =
        turns.stream()
            .filter(turn -> turn.path(ROLE).asText().equals(USER))
            .findFirst()
            .orElseThrow();
    new TreeMap<>(
            Map.of(
                "<audio>",
                files(AUDIOS).size(),
                "<image>",
                files(IMAGES).size(),
                "<video>",
                videos))
        .forEach(
            (tag, files) -> {
              int lacking = files - count(tag);
              hasSpareTags |= lacking < 0;
              first.put(CONTENT, tag.repeat(Math.max(0, lacking)) + content(first));
            });
  }

  private static String content(ObjectNode turn) {
    return turn.path(CONTENT).asText();
  }

  private int count(String tag) {
    return turns.stream().mapToInt(turn -> content(turn).split(tag, -1).length - 1).sum();
  }

  /** Returns its {@link #IMAGES} or {@link #AUDIOS}, as the manifest names them. */
  List<JsonNode> files(String kind) {
    return requireNonNull(media.get(kind));
  }

  /** Returns its line, without any file. */
  ObjectNode line() {
    ObjectNode line = Json.object();
    line.putArray(MESSAGES).addAll(turns);
    line.putArray(VIDEOS);
    line.setAll(others);
    // LLaMA-Factory takes tools only as text, and ms-swift takes that too.
    return line.path("tools").isContainerNode()
        ? line.put("tools", line.get("tools").toString())
        : line;
  }

  ChatSet.Item forTrainers(List<ChatSet.Video> videos) {
    return new ChatSet.Item(
        videos,
        files(IMAGES).size(),
        turns.stream().map(turn -> turn.path(ROLE).asText().intern()).toList(),
        turns.stream().mapToInt(turn -> content(turn).getBytes(UTF_8).length).sum()
            + others.path("tools").toString().length(),
        hasSpareTags);
  }
}
