package io.framemill.internal.shard;

import io.framemill.internal.Json;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.tensor.Dtype;
import io.framemill.spi.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The types in WebDataset shards, which Hugging Face's {@code datasets} would guess from five rows
 * that may well lack a caption or a label.
 */
public final class WebDatasetFeatures {
  private WebDatasetFeatures() {}

  /** A tensor beside the frames, which any row may have. */
  public record Extra(String name, Dtype dtype, int axes) {}

  /** Returns the lines of YAML for a dataset; none if its members are not known beforehand. */
  public static String of(RowSchema schema, String encoding, Dtype dtype, List<Extra> extras) {
    // Images are a member each, and how many a row has depends on its video.
    if (schema.frames() == Field.Type.FILES) {
      return "";
    }
    Map<String, ColumnType> cells = new LinkedHashMap<>(schema.columns());
    cells
        .keySet()
        .removeAll(List.of(RowSchema.PIXELS, RowSchema.IMAGES, RowSchema.VIDEO, RowSchema.TENSORS));
    List<Map<String, Object>> members =
        new ArrayList<>(
            List.of(
                schema.frames() == Field.Type.FILE
                    ? feature(encoding, "dtype", "video")
                    : array("npy", dtype, 4),
                feature("json", new ColumnType.Struct(cells)),
                feature("txt", ColumnType.Plain.TEXT),
                feature("cls", ColumnType.Plain.LONG),
                feature("__key__", ColumnType.Plain.TEXT),
                feature("__url__", ColumnType.Plain.TEXT)));
    extras.forEach(extra -> members.add(array(extra.name + ".npy", extra.dtype, extra.axes)));
    return "dataset_info:\n  features: " + Json.text(members) + "\n";
  }

  private static Map<String, Object> feature(String name, ColumnType type) {
    String kind =
        type instanceof ColumnType.Plain
            ? "dtype"
            : type instanceof ColumnType.ListOf ? "list" : "struct";
    return feature(name, kind, spelled(type));
  }

  private static Map<String, Object> array(String name, Dtype dtype, int axes) {
    Object element = dtype.toString();
    for (int axis = 1; axis < axes; axis++) {
      element = Map.of("list", element);
    }
    return feature(name, "list", element);
  }

  private static Object spelled(ColumnType type) {
    if (type instanceof ColumnType.ListOf list) {
      return spelled(list.element());
    } else if (type instanceof ColumnType.Struct struct) {
      return struct.members().entrySet().stream()
          .filter(member -> member.getValue() != ColumnType.Plain.BYTES)
          .map(member -> feature(member.getKey(), member.getValue()))
          .toList();
    }
    return switch ((ColumnType.Plain) type) {
      case TEXT -> "string";
      case INT, LONG -> "int64";
      case DOUBLE -> "float64";
      case BYTES -> "binary";
    };
  }

  private static Map<String, Object> feature(String name, String kind, Object type) {
    Map<String, Object> feature = new LinkedHashMap<>(Map.of("name", name));
    feature.put(kind, type);
    return feature;
  }
}
