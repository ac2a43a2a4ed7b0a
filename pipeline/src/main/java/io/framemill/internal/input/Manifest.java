package io.framemill.internal.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Item;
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

/** Turns the rows of a manifest into entries. */
final class Manifest implements Tables.Headers {
  private static final int MAX_MAPPINGS = 1000;

  private final InputSpec input;
  private final String name;
  private final String root;
  private final LabelMap labels;
  private final Consumer<String> notes;
  private final Map<Role, Template> templates;
  private final Map<List<String>, Mapping> mappings = new HashMap<>();
  private final Set<String> unseenColumns = new LinkedHashSet<>();
  private final Set<String> warnedColumns = new HashSet<>();
  private Collection<String> firstColumns = List.of();
  private long rows;

  Manifest(InputSpec input, LabelMap labels, Consumer<String> notes) {
    this.input = input;
    this.name = Locations.scrub(input.input());
    this.root = requireNonNullElse(input.videoRoot(), Locations.parent(input.input()));
    this.labels = labels;
    this.notes = notes;
    this.templates = Role.templates(input.columns());
    templates.values().forEach(template -> unseenColumns.addAll(template.columns()));
  }

  void read(Item file, Sink<Entry> entries) throws IOException {
    Tables.read(
        input.storage(),
        file,
        input.charset(),
        this,
        notes,
        row -> {
          if (!row.values().isEmpty()) {
            entries.accept(entry(row));
          }
        });
    refuseUnseen(unseenColumns);
  }

  @Override
  public boolean mayHave(Set<String> cells) {
    return Mapping.isHeader(cells, templates);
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

  private Entry entry(Fields row) {
    try {
      return entry(row.line(), mappingOf(row.values()), row.values());
    } catch (UsageException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw TextFile.error(name, row.line(), Locations.scrub(String.valueOf(e.getMessage())));
    }
  }

  private Mapping mappingOf(ObjectNode row) {
    List<String> keys = row.properties().stream().map(Map.Entry::getKey).toList();
    Mapping known = mappings.get(keys);
    if (known != null) {
      return known;
    }
    Mapping mapping = new Mapping(keys, templates);
    unseenColumns.removeAll(mapping.columns());
    if (firstColumns.isEmpty()) {
      firstColumns = mapping.columns();
      refuseUnseen(
          Optional.ofNullable(templates.get(Role.VIDEO)).map(Template::columns).orElse(List.of()));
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

  private Entry entry(long line, Mapping mapping, ObjectNode row) {
    Media spelled =
        spelled(
            mapping
                .value(Role.VIDEO, row)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "this row names no video; fill it in, or remove the row")));
    UnaryOperator<String> resolve = this::resolve;
    Order order =
        new Order(
            new Media(spelled.locations().stream().map(resolve).toList(), spelled.list()),
            seconds(Role.START, mapping, row),
            seconds(Role.END, mapping, row),
            mapping.value(Role.PARAMS, row).map(Manifest::params).orElse(""),
            mapping.text(Role.IMAGE, row).map(resolve).orElse(null),
            mapping.text(Role.MASK, row).map(resolve).orElse(null));
    Optional<String> label = mapping.text(Role.LABEL, row).map(String::strip);
    Secrets secrets =
        Secrets.of(
            Stream.concat(
                order.media().locations().stream(), Stream.of(order.image(), order.mask())));
    return new Entry(
        mapping
            .text(Role.ID, row)
            .map(Locations::scrub)
            .orElseGet(() -> spelled.describe() + suffix(order)),
        line,
        ++rows,
        order,
        label.orElse(null),
        label.flatMap(labels::numberOf).orElse(null),
        mapping.value(Role.CAPTION, row).flatMap(Captions::first).orElse(null),
        List.of(Json.text(secrets.removeFrom(row))));
  }

  /** NaN is how pandas spells an empty cell. */
  private static @Nullable Double seconds(Role role, Mapping mapping, ObjectNode row) {
    return mapping
        .text(role, row)
        .filter(text -> !text.equalsIgnoreCase("nan"))
        .map(text -> Seconds.parse(role.key(), text))
        .orElse(null);
  }

  private String resolve(String path) {
    String location = Locations.resolve(root, Media.withoutAlias(path.strip()));
    if (Secrets.looksSigned(path) && !Locations.isHttp(path.strip())) {
      throw new IllegalArgumentException(
          "a path with a signed query must be a whole http(s) URL; try"
              + " --columns='video=https://host/{video}'");
    }
    return location;
  }

  private static Media spelled(JsonNode value) {
    if (value.isObject() && value.hasNonNull("path")) {
      return spelled(value.get("path"));
    }
    if (value.isArray()
        && StreamSupport.stream(value.spliterator(), false).allMatch(JsonNode::isTextual)) {
      return new Media(
          StreamSupport.stream(value.spliterator(), false).map(JsonNode::asText).toList(), true);
    }
    if (!value.isValueNode() || value.isBinary()) {
      throw new IllegalArgumentException(
          "video must be a path or a list of paths, not " + Words.quoted(value.toString()));
    }
    String text = value.asText().strip();
    boolean prefixed = text.startsWith(Media.LIST_PREFIX);
    if (!prefixed && !(text.matches("(?s)\\[\\s*[\"\\]].*") && text.endsWith("]"))) {
      return Media.of(text);
    }
    return spelled(
        parseJson(text.substring(prefixed ? Media.LIST_PREFIX.length() : 0))
            .filter(JsonNode::isArray)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a list of images must be a JSON array, not " + Words.quoted(text))));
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

  private static String suffix(Order order) {
    Function<@Nullable Double, String> time =
        seconds -> seconds == null ? "" : Words.number(seconds);
    String range =
        order.start() == null && order.end() == null
            ? ""
            : "@" + time.apply(order.start()) + "-" + time.apply(order.end());
    return range + (order.params().isEmpty() ? "" : "[" + order.params() + "]");
  }
}
