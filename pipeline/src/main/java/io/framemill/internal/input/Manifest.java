package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Spec;
import java.io.IOException;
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
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a manifest into requests. One thread uses it. */
public final class Manifest implements Tables.Headers {
  private static final int MAX_MAPPINGS = 1000;

  private final InputSpec input;
  private final String name;
  private final String root;
  private final LabelMap labels;
  private final Consumer<String> notes;
  private final Map<ColumnRole, Template> templates;
  private final Map<List<String>, ColumnMapping> mappings = new HashMap<>();
  private final Set<String> unseenColumns = new LinkedHashSet<>();
  private final Set<String> warnedColumns = new HashSet<>();
  private Collection<String> firstColumns = List.of();
  private long rows;

  public Manifest(InputSpec input, LabelMap labels, Consumer<String> notes) {
    this.input = input;
    this.name = Locations.scrub(input.input());
    this.root = requireNonNullElse(input.videoRoot(), Locations.parent(input.input()));
    this.labels = labels;
    this.notes = notes;
    this.templates = ColumnRole.templates(input.columns());
    templates.values().forEach(template -> unseenColumns.addAll(template.columns()));
  }

  void read(FileInfo file, Sink<VideoRequest> requests) throws IOException {
    Tables.read(
        input.storage(),
        file,
        input.charset(),
        this,
        notes,
        (line, row) -> {
          if (!row.isEmpty()) {
            requests.accept(requestOrError(line, row));
          }
        });
    refuseUnseen(unseenColumns);
  }

  @Override
  public boolean mayHave(Set<String> cells) {
    return ColumnMapping.isHeader(cells, templates);
  }

  @Override
  public boolean exists(String cell) {
    try {
      return !cell.isEmpty() && input.storage().stat(Locations.resolve(root, cell)).isPresent();
    } catch (IOException e) {
      // A title can be too long for a name, and some servers forbid what they lack.
      return false;
    }
  }

  private void refuseUnseen(Collection<String> columns) {
    for (String column : columns) {
      if (unseenColumns.contains(column) && !firstColumns.isEmpty()) {
        throw new UsageException(
            "--columns: "
                + name
                + " has no column "
                + Words.quoted(column)
                + "; "
                + Words.suggest(column, firstColumns));
      }
    }
  }

  /**
   * Checks the columns of rows that come from no file.
   *
   * @throws IllegalArgumentException if they do not give the video, or lack one that is mapped
   */
  public void checkColumns(List<String> columns) {
    mappingOf(columns);
    refuseUnseen(unseenColumns);
  }

  private VideoRequest requestOrError(long line, ObjectNode row) {
    try {
      return request(line, row);
    } catch (UsageException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw TextFile.error(name, line, Locations.scrub(String.valueOf(e.getMessage())));
    }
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
    if (firstColumns.isEmpty()) {
      firstColumns = mapping.columns();
      refuseUnseen(
          Optional.ofNullable(templates.get(ColumnRole.VIDEO))
              .map(Template::columns)
              .orElse(List.of()));
      notes.accept("Columns of " + Locations.name(name) + ": " + mapping);
    }
    for (String column : mapping.unusedTimes()) {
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

  /**
   * Returns what a row asks for.
   *
   * @throws IllegalArgumentException if a cell is wrong
   */
  public VideoRequest request(long line, ObjectNode row) {
    ColumnMapping mapping = mappingOf(row);
    VideoLocation spelled =
        spelled(
            mapping
                .value(ColumnRole.VIDEO, row)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "this row names no video; fill it in, or remove the row")));
    UnaryOperator<String> resolve = this::resolve;
    List<String> locations = spelled.locations().stream().map(resolve).toList();
    Double start = seconds(ColumnRole.START, mapping, row);
    Double end = seconds(ColumnRole.END, mapping, row);
    String params = mapping.value(ColumnRole.PARAMS, row).map(Manifest::params).orElse("");
    String image = mapping.text(ColumnRole.IMAGE, row).map(resolve).orElse(null);
    String mask = mapping.text(ColumnRole.MASK, row).map(resolve).orElse(null);
    Optional<String> label = mapping.text(ColumnRole.LABEL, row).map(String::strip);
    Secrets secrets = Secrets.of(Stream.concat(locations.stream(), Stream.of(image, mask)));
    return new VideoRequest(
        mapping
            .text(ColumnRole.ID, row)
            .map(Locations::scrub)
            .orElseGet(() -> spelled.describe() + suffix(start, end, params)),
        line,
        ++rows,
        new VideoLocation(locations, spelled.list()),
        start,
        end,
        params,
        image,
        mask,
        label.orElse(null),
        label.flatMap(labels::numberOf).orElse(null),
        mapping.value(ColumnRole.CAPTION, row).flatMap(Captions::first).orElse(null),
        List.of(Json.text(secrets.removeFrom(row))));
  }

  /** Returns what to call a row that gives no request: its id, else its video, else all of it. */
  public String nameOf(ObjectNode row) {
    try {
      ColumnMapping mapping = mappingOf(row);
      return mapping
          .text(ColumnRole.ID, row)
          .or(() -> mapping.text(ColumnRole.VIDEO, row))
          .map(Secrets::removeSigned)
          .orElseThrow(IllegalArgumentException::new);
    } catch (IllegalArgumentException e) {
      return Secrets.removeSigned(Json.text(row));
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

  private String resolve(String path) {
    String location = Locations.resolve(root, VideoLocation.withoutAlias(path.strip()));
    if (Secrets.looksSigned(path) && !Locations.isHttp(path.strip())) {
      throw new IllegalArgumentException(
          "a path with a signed query must be a whole http(s) URL; try"
              + " --columns='video=https://host/{video}'");
    }
    return location;
  }

  private static VideoLocation spelled(JsonNode value) {
    if (value.isObject() && value.hasNonNull("path")) {
      return spelled(value.get("path"));
    }
    if (value.isArray()
        && StreamSupport.stream(value.spliterator(), false).allMatch(JsonNode::isTextual)) {
      return new VideoLocation(
          StreamSupport.stream(value.spliterator(), false).map(JsonNode::asText).toList(), true);
    }
    if (!value.isValueNode() || value.isBinary()) {
      throw new IllegalArgumentException(
          "video must be a path or a list of paths, not "
              + Words.quoted(Secrets.removeSigned(value.toString())));
    }
    String text = value.asText().strip();
    boolean prefixed = text.startsWith(VideoLocation.LIST_PREFIX);
    if (!prefixed && !(text.endsWith("]") && text.matches("(?s)\\[\\s*[\"\\]].*"))) {
      return VideoLocation.of(text);
    }
    return spelled(
        parseJson(text.substring(prefixed ? VideoLocation.LIST_PREFIX.length() : 0))
            .filter(JsonNode::isArray)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a list of images must be a JSON array, not "
                            + Words.quoted(Secrets.removeSigned(text)))));
  }

  private static Optional<JsonNode> parseJson(String text) {
    try {
      return Optional.of(Json.MAPPER.readTree(text));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** Returns the words in one order. Malformed ones stay as they are, and fail their own video. */
  private static String params(JsonNode value) {
    String text = Template.textOf(value).strip();
    Map<String, String> values = new TreeMap<>();
    Optional<JsonNode> object = text.startsWith("{") ? parseJson(text) : Optional.empty();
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
