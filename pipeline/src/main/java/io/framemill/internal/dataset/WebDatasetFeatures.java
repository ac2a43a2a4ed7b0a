package io.framemill.internal.dataset;

import io.framemill.internal.Json;
import io.framemill.internal.format.Column;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Spec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The types in WebDataset shards, which Hugging Face's {@code datasets} would guess from five rows
 * that may well lack a caption or a label.
 */
final class WebDatasetFeatures {
  private WebDatasetFeatures() {}

  /** Returns the lines of YAML for a dataset with these settings; none if they do not tell. */
  static String of(Map<String, String> settings) {
    return frames(settings)
        .map(frames -> "dataset_info:\n  features: " + Json.text(members(frames, settings)) + "\n")
        .orElse("");
  }

  /** Images are a member each, and how many a row has is not known beforehand. */
  private static Optional<Map<String, Object>> frames(Map<String, String> settings) {
    Object dtype =
        TensorFormat.of(Spec.parseWords(settings.getOrDefault("tensor", ""))).dtype().toString();
    return switch (settings.getOrDefault("encoding", "")) {
      case "mp4" -> Optional.of(feature("mp4", "dtype", "video"));
      case "raw" ->
          Optional.of(
              feature("npy", "list", Map.of("list", Map.of("list", Map.of("list", dtype)))));
      default -> Optional.empty();
    };
  }

  private static List<Map<String, Object>> members(
      Map<String, Object> frames, Map<String, String> settings) {
    List<Map<String, Object>> columns = new ArrayList<>();
    for (Column column : Column.values()) {
      columns.add(
          feature(column.key(), column.kind().isList() ? "list" : "dtype", dtype(column.kind())));
    }
    if (settings.containsKey("measure")) {
      columns.add(
          feature(
              Column.MEASURES,
              "struct",
              Arrays.stream(settings.get("measure").split(",", -1))
                  .map(spec -> feature(spec.strip().split(" ", 2)[0], "dtype", "float64"))
                  .toList()));
    }
    return List.of(
        frames,
        feature("json", "struct", columns),
        feature("txt", "dtype", "string"),
        feature("cls", "dtype", "int64"),
        feature("__key__", "dtype", "string"),
        feature("__url__", "dtype", "string"));
  }

  private static String dtype(Column.Kind kind) {
    return switch (kind) {
      case TEXT, TEXTS -> "string";
      case INT, INTS, LONG, LONGS -> "int64";
      case DOUBLE, DOUBLES -> "float64";
    };
  }

  private static Map<String, Object> feature(String name, String kind, Object type) {
    Map<String, Object> feature = new LinkedHashMap<>(Map.of("name", name));
    feature.put(kind, type);
    return feature;
  }
}
