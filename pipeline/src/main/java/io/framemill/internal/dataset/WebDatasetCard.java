package io.framemill.internal.dataset;

import io.framemill.internal.Json;
import io.framemill.internal.format.Column;
import io.framemill.internal.format.WebDatasetFormat;
import io.framemill.internal.storage.HuggingFaceConfig;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Describes WebDataset shards to Hugging Face's {@code datasets}. That would take the receipts for
 * tars, and guess each type from the first five rows, which may well lack a caption or a label.
 */
public final class WebDatasetCard {
  private WebDatasetCard() {}

  /** Writes the card for a dataset with these settings, or takes it from one of another format. */
  public static void update(Dataset dataset, Map<String, String> settings) throws IOException {
    HuggingFaceConfig config = new HuggingFaceConfig(dataset.storage(), dataset.root());
    if (new WebDatasetFormat().name().equals(settings.get("format"))) {
      String features =
          frames(settings)
              .map(
                  frames ->
                      "dataset_info:\n  features: " + Json.text(members(frames, settings)) + "\n")
              .orElse("");
      config.write(List.of("data/*.tar"), features, dataset.path(Dataset.Folder.SCRATCH));
    } else {
      config.remove();
    }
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
