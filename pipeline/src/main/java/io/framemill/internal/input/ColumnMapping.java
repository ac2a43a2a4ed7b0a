package io.framemill.internal.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Words;
import io.framemill.internal.request.TextKind;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Template;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which column plays which role, for rows that have one set of keys. */
final class ColumnMapping {
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(.*_)?(start|end|stop|begin)(_?(time|times|timestamp|sec|secs|seconds|s|ms|frame))?|timestamps?|segments?");

  /** The rows' own spelling of each column, by its normalised name. */
  private final Map<String, String> keys = new LinkedHashMap<>();

  private final Map<ColumnRole, Template> templates = new EnumMap<>(ColumnRole.class);

  /** The {@code videos} column, unless {@code --columns} says where the video is. */
  private final Optional<String> videos;

  private final Set<TextKind> textSources = EnumSet.noneOf(TextKind.class);

  ColumnMapping(List<String> rowKeys, Map<ColumnRole, Template> given) {
    rowKeys.forEach(key -> keys.putIfAbsent(ColumnRole.normalise(key), key));
    for (ColumnRole role : ColumnRole.values()) {
      Template template = given.get(role);
      // A bare word that names a column can only mean that column.
      List<String> names =
          template == null ? role.names() : List.of(ColumnRole.normalise(template.text()));
      Optional<Template> byName =
          names.stream()
              .filter(name -> !name.isEmpty())
              .map(keys::get)
              .filter(Objects::nonNull)
              .findFirst()
              .map(Template::of);
      byName
          .or(() -> Optional.ofNullable(template))
          .filter(found -> !found.isEmpty())
          .ifPresent(found -> templates.put(role, found));
    }
    videos =
        Optional.ofNullable(keys.get(ColumnRole.VIDEOS))
            .filter(key -> !given.containsKey(ColumnRole.VIDEO));
    videos.ifPresent(
        key ->
            templates.merge(
                ColumnRole.VIDEO,
                Template.of(key),
                (single, list) -> single.columns().get(0).endsWith("file_name") ? list : single));
    if (speaksFor(ColumnRole.CAPTION, given)) {
      textSources.add(TextKind.CAPTION);
    }
    if (speaksFor(ColumnRole.LABEL, given)) {
      textSources.add(TextKind.LABEL);
    }
  }

  /** Returns whether these rows have the columns for a role, or the user has unmapped it. */
  private boolean speaksFor(ColumnRole role, Map<ColumnRole, Template> given) {
    Template template = templates.get(role);
    return template == null
        ? given.containsKey(role)
        : keys.keySet().containsAll(template.columns());
  }

  /** Returns the kinds of text for which these rows have cells, be those empty or not. */
  Set<TextKind> textSources() {
    return textSources;
  }

  boolean has(ColumnRole role) {
    return templates.containsKey(role);
  }

  /**
   * Returns a row's videos as it spells them.
   *
   * @throws IllegalArgumentException if their cell is wrong
   */
  List<VideoLocation> videos(ObjectNode row) {
    Optional<JsonNode> cell = value(ColumnRole.VIDEO, row);
    boolean isVideosColumn =
        cell.isPresent()
            && requireNonNull(templates.get(ColumnRole.VIDEO))
                .columns()
                .equals(List.of(ColumnRole.VIDEOS));
    // Where sets were merged, each row fills one of two columns.
    if (videos.isPresent() && (cell.isEmpty() || isVideosColumn)) {
      return VideoCell.read(row.path(videos.get()), list -> true);
    }
    return cell.map(
            value ->
                VideoCell.read(
                    value, isVideosColumn ? VideoCell::hasNoImage : VideoCell::hasOnlyVideos))
        .orElse(List.of());
  }

  /** Returns the columns that give the videos, as the rows spell them. */
  Set<String> videoColumns() {
    return Stream.concat(
            Stream.ofNullable(templates.get(ColumnRole.VIDEO))
                .flatMap(template -> template.columns().stream())
                .map(keys::get),
            videos.stream())
        .filter(Objects::nonNull)
        .collect(toSet());
  }

  /** Returns the cause of the error for rows that have no column for the video. */
  String lackOfVideo() {
    return "no column gives the video among "
        + Words.quoted(String.join(", ", keys.values()))
        + "; name one video, path, file or url, or map it, as in --columns='video={name}.mp4'";
  }

  /** Returns whether a record with these cells is the header of a table. */
  static boolean isHeader(Set<String> cells, Map<ColumnRole, Template> given) {
    Template video = given.get(ColumnRole.VIDEO);
    if (video == null) {
      return ColumnRole.VIDEO.names().stream().anyMatch(cells::contains);
    }
    return video.holes().isEmpty()
        ? cells.contains(ColumnRole.normalise(video.text()))
        : video.columns().stream().anyMatch(cells::contains);
  }

  Set<String> columns() {
    return keys.keySet();
  }

  Optional<JsonNode> value(ColumnRole role, ObjectNode row) {
    return Optional.ofNullable(templates.get(role))
        .flatMap(template -> template.fill(column -> row.path(keys.getOrDefault(column, column))));
  }

  Optional<String> text(ColumnRole role, ObjectNode row) {
    return value(role, row).map(Template::textOf);
  }

  /** Returns the columns that look like times, but play no role. */
  List<String> unusedTimes() {
    Set<String> used =
        templates.values().stream()
            .flatMap(template -> template.columns().stream())
            .collect(toSet());
    return keys.entrySet().stream()
        .filter(key -> !used.contains(key.getKey()) && TIME_NAME.matcher(key.getKey()).matches())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns the mapping, much as {@code --columns} would spell it. */
  @Override
  public String toString() {
    return templates.entrySet().stream()
        .map(role -> role.getKey().key() + "=" + role.getValue().text())
        .collect(joining(" "));
  }
}
