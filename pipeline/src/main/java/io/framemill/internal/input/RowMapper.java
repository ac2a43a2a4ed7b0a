package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.table.ColumnRole;
import io.framemill.internal.table.Template;
import io.framemill.internal.table.TextLists;
import io.framemill.spi.Spec;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns rows into requests, by the roles of their columns. One thread uses it. */
public final class RowMapper {
  private static final int MAX_MAPPINGS = 1000;

  /**
   * One video of a row.
   *
   * @param name its id if the row has none
   * @param idSuffix what tells it from the row's other videos
   * @param root where the row's relative paths start
   * @param fetched the locations of all of the row's videos, whose secrets it must not keep
   */
  record Entry(
      String name, String idSuffix, VideoLocation location, String root, List<String> fetched) {}

  private final String name;
  private final String root;
  private final LabelMap labels;
  private final Consumer<String> notes;
  private final Map<ColumnRole, Template> templates;
  private final Map<List<String>, ColumnMapping> mappings = new HashMap<>();
  private final Set<String> unseenColumns = new LinkedHashSet<>();
  private final Set<String> warnedColumns = new HashSet<>();
  private Collection<String> firstColumns = List.of();
  private long requests;
  private boolean sawVideosColumn;

  public RowMapper(InputSpec input, LabelMap labels, Consumer<String> notes) {
    this.name = Locations.scrub(input.input());
    this.root = requireNonNullElse(input.videoRoot(), Locations.parent(input.input()));
    this.labels = labels;
    this.notes = notes;
    this.templates = ColumnRole.templates(input.columns());
    templates.values().forEach(template -> unseenColumns.addAll(template.columns()));
  }

  /** Returns a mapper of rows whose videos are known, so that no column is taken for one. */
  static RowMapper ofSidecars(InputSpec input, LabelMap labels, Consumer<String> notes) {
    RowMapper mapper = new RowMapper(input, labels, notes);
    if (mapper.templates.put(ColumnRole.VIDEO, Template.parse("")) != null) {
      throw new UsageException(
          "--columns cannot map video without a manifest; a sidecar's video is the file beside it");
    }
    return mapper;
  }

  String root() {
    return root;
  }

  boolean madeRequests() {
    return requests > 0;
  }

  boolean sawVideosColumn() {
    return sawVideosColumn;
  }

  /** Returns whether a record with these cells is the header of a table. */
  boolean isHeader(Set<String> cells) {
    return ColumnMapping.isHeader(cells, templates);
  }

  /** Returns those of a table's columns that give its videos. */
  Set<String> videoColumns(List<String> columns) {
    return new ColumnMapping(columns, templates).videoColumns();
  }

  /** Refuses a column of {@code --columns} that no row has had. */
  void refuseUnseenColumns() {
    if (!unseenColumns.isEmpty() && !firstColumns.isEmpty()) {
      String column = unseenColumns.iterator().next();
      throw new UsageException("--columns: " + name + " " + lacks(column, firstColumns));
    }
  }

  private static String lacks(String column, Collection<String> columns) {
    return "has no column " + Words.quoted(column) + "; " + Words.suggest(column, columns);
  }

  /**
   * Checks the columns of rows that come from no file.
   *
   * @throws IllegalArgumentException if they do not give the video, or lack one that is mapped
   */
  public void checkColumns(List<String> columns) {
    ColumnMapping mapping = mappingOf(columns);
    if (!mapping.has(ColumnRole.VIDEO)) {
      throw new IllegalArgumentException(mapping.lackOfVideo());
    }
    announce(mapping);
    refuseUnseenColumns();
  }

  private ColumnMapping mappingOf(ObjectNode row) {
    return mappingOf(row.properties().stream().map(Map.Entry::getKey).toList());
  }

  private ColumnMapping mappingOf(List<String> keys) {
    ColumnMapping known = mappings.get(keys);
    if (known != null) {
      return known;
    }
    ColumnMapping mapping = new ColumnMapping(keys, templates);
    unseenColumns.removeAll(mapping.columns());
    // The keys of a nested file are no columns.
    boolean isRow = mapping.has(ColumnRole.VIDEO) || templates.containsKey(ColumnRole.VIDEO);
    for (String column : isRow ? mapping.unusedTimes() : List.<String>of()) {
      if (warnedColumns.size() < MAX_MAPPINGS && warnedColumns.add(column)) {
        notes.accept(
            "Warning: the column '"
                + column
                + "' looks like a time, but is not used; to cut videos by it, map start or end with"
                + " --columns");
      }
    }
    if (mappings.size() < MAX_MAPPINGS) {
      mappings.put(keys, mapping);
    }
    return mapping;
  }

  /** Tells the user the mapping of the first row that counts. */
  private void announce(ColumnMapping mapping) {
    if (firstColumns.isEmpty() && !mapping.columns().isEmpty() && !mapping.toString().isEmpty()) {
      firstColumns = mapping.columns();
      notes.accept("Columns of " + Locations.name(name) + ": " + mapping);
    }
  }

  /**
   * Returns what a row asks for, which is one video or more.
   *
   * @throws IllegalArgumentException if a cell is wrong
   */
  public List<VideoRequest> requests(ObjectNode row) {
    List<Entry> videos = videos(row);
    if (videos.isEmpty()) {
      throw new IllegalArgumentException(whyNoVideo(row));
    }
    TextRow text = TextRow.ofManifest(row);
    return videos.stream().distinct().map(video -> request(1, text, video)).toList();
  }

  /**
   * Returns the videos that a row names. Without an id, one that stands twice has equal entries.
   *
   * @throws IllegalArgumentException if their cell is wrong
   */
  List<Entry> videos(ObjectNode row) {
    ColumnMapping mapping = mappingOf(row);
    sawVideosColumn |= mapping.columns().contains(ColumnRole.VIDEOS);
    List<VideoLocation> spelled = mapping.videos(row);
    List<VideoLocation> resolved = spelled.stream().map(this::resolve).toList();
    List<String> fetched = resolved.stream().flatMap(video -> video.locations().stream()).toList();
    boolean hasId = spelled.size() > 1 && mapping.value(ColumnRole.ID, row).isPresent();
    return IntStream.range(0, spelled.size())
        .mapToObj(
            i ->
                new Entry(
                    spelled.get(i).describe(),
                    hasId ? "/" + i : "",
                    resolved.get(i),
                    root,
                    fetched))
        .toList();
  }

  private VideoLocation resolve(VideoLocation spelled) {
    if (spelled.found() != null) {
      return VideoLocation.of(spelled.found());
    }
    return new VideoLocation(
        spelled.locations().stream().map(path -> resolve(root, path)).toList(), spelled.list());
  }

  /** Returns the cause of the error for a row that names no video. */
  String whyNoVideo(ObjectNode row) {
    ColumnMapping mapping = mappingOf(row);
    if (!mapping.has(ColumnRole.VIDEO)) {
      return mapping.lackOfVideo();
    }
    return Stream.ofNullable(templates.get(ColumnRole.VIDEO))
        .flatMap(template -> template.columns().stream())
        .filter(column -> !mapping.columns().contains(column))
        .findFirst()
        .map(column -> "--columns: this row " + lacks(column, mapping.columns()))
        .orElse("this row names no video; fill it in, or remove the row");
  }

  /**
   * Returns what a row asks of one of its videos.
   *
   * @throws IllegalArgumentException if a cell is wrong
   */
  VideoRequest request(long line, TextRow text, Entry video) {
    ObjectNode row = text.cells();
    ColumnMapping mapping = mappingOf(row);
    announce(mapping);
    UnaryOperator<String> resolve = path -> resolve(video.root, path);
    Double start = seconds(ColumnRole.START, mapping, row);
    Double end = seconds(ColumnRole.END, mapping, row);
    String params = mapping.value(ColumnRole.PARAMS, row).map(RowMapper::params).orElse("");
    String image = mapping.text(ColumnRole.IMAGE, row).map(resolve).orElse(null);
    String mask = mapping.text(ColumnRole.MASK, row).map(resolve).orElse(null);
    Optional<String> label = mapping.text(ColumnRole.LABEL, row).map(String::strip);
    RowSecrets secrets =
        RowSecrets.of(Stream.concat(video.fetched.stream(), Stream.of(image, mask)));
    return new VideoRequest(
        mapping
            .text(ColumnRole.ID, row)
            .map(id -> secrets.removeFromId(id) + video.idSuffix)
            .orElseGet(() -> video.name + suffix(start, end, params)),
        line,
        ++requests,
        video.location,
        start,
        end,
        params,
        image,
        mask,
        label.map(Secrets::removeFrom).orElse(null),
        label.flatMap(labels::numberOf).orElse(null),
        mapping
            .value(ColumnRole.CAPTION, row)
            .flatMap(TextLists::first)
            .map(Secrets::removeFrom)
            .orElse(null),
        row.isEmpty() ? List.of() : List.of(Json.text(secrets.removeFrom(row))),
        text.sourcesWith(mapping.textSources()));
  }

  /** Returns what to call a row that gives no request: its id, else its video, else all of it. */
  public String nameOf(ObjectNode row) {
    try {
      ColumnMapping mapping = mappingOf(row);
      return mapping
          .text(ColumnRole.ID, row)
          .or(() -> mapping.text(ColumnRole.VIDEO, row))
          .map(Secrets::removeFromMessage)
          .orElseThrow(IllegalArgumentException::new);
    } catch (IllegalArgumentException e) {
      return Secrets.removeFromMessage(Json.text(row));
    }
  }

  /** NaN is how pandas spells an empty cell. */
  private static @Nullable Double seconds(ColumnRole role, ColumnMapping mapping, ObjectNode row) {
    return mapping
        .text(role, row)
        .filter(text -> !text.equalsIgnoreCase("nan"))
        .map(text -> Seconds.parse(role.key(), text))
        .orElse(null);
  }

  private static String resolve(String root, String path) {
    String location = Locations.resolve(root, VideoLocation.withoutAlias(path.strip()));
    boolean signed = path.contains("?") && Secrets.hasCredential(path.substring(path.indexOf('?')));
    if (signed && !Locations.isHttp(path.strip()) && !Locations.isNamed(location)) {
      throw new IllegalArgumentException(
          "a path with a signed query must be a whole http(s) URL; try"
              + " --columns='video=https://host/{video}'");
    }
    return location;
  }

  /** Returns the words in one order. Malformed ones stay as they are, and fail their own video. */
  private static String params(JsonNode value) {
    String text = Template.textOf(value).strip();
    Map<String, String> values = new TreeMap<>();
    Optional<JsonNode> object = text.startsWith("{") ? Json.tree(text) : Optional.empty();
    try {
      if (object.isEmpty()) {
        values.putAll(Spec.parseWords(text));
      }
    } catch (IllegalArgumentException e) {
      return text;
    }
    object.stream()
        .flatMap(node -> node.properties().stream())
        .filter(key -> !key.getValue().isNull())
        .forEach(
            key ->
                values.put(
                    key.getKey(), Template.textOf(key.getValue()).replaceAll("[\\[\\]\"]", "")));
    return new Spec("", values).toString().strip();
  }

  private static String suffix(@Nullable Double start, @Nullable Double end, String params) {
    Function<@Nullable Double, String> time =
        seconds -> seconds == null ? "" : Words.number(seconds);
    String range =
        start == null && end == null ? "" : "@" + time.apply(start) + "-" + time.apply(end);
    return range + (params.isEmpty() ? "" : "[" + params + "]");
  }
}
