package io.framemill.internal.row;

import static java.util.stream.Collectors.toSet;

import io.framemill.spi.Field;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The columns of a dataset, which are known before any video is decoded. A value's type decides
 * where it stands: numbers share one column, so do tensors, and any other has its own.
 *
 * @param frames the type of the frames' value
 * @param fields those of the other values. Tensors need none, since each names itself.
 */
public record RowSchema(Field.Type frames, List<Field> fields) {
  // The frames' column, if they are a tensor, a file for each, or one file.
  public static final String PIXELS = "pixels";
  public static final String IMAGES = "images";
  public static final String VIDEO = "video";

  /** The encoding of frames that are a tensor. */
  public static final String RAW = "raw";

  public static final String NUMBERS = "measures";
  public static final String TENSORS = "tensors";

  /** A file, as Hugging Face's {@code datasets} declares one. */
  private static final ColumnType FILE =
      ColumnType.Struct.of(
          Map.entry("bytes", ColumnType.Plain.BYTES), Map.entry("path", ColumnType.Plain.TEXT));

  private static final ColumnType TENSOR =
      ColumnType.Struct.of(
          Map.entry("name", ColumnType.Plain.TEXT),
          Map.entry("dtype", ColumnType.Plain.TEXT),
          Map.entry("layout", ColumnType.Plain.TEXT),
          Map.entry("shape", new ColumnType.ListOf(ColumnType.Plain.INT)),
          Map.entry("data", ColumnType.Plain.BYTES));

  private static final Set<String> BUILT_IN =
      Stream.concat(
              Arrays.stream(Column.values()).map(Column::key),
              Stream.of(PIXELS, IMAGES, VIDEO, NUMBERS, TENSORS))
          .collect(toSet());

  /** Returns whether a column is Framemill's, and so no plugin's. */
  public static boolean isBuiltIn(String column) {
    return BUILT_IN.contains(column);
  }

  public static boolean hasOwnColumn(Field.Type type) {
    return type != Field.Type.NUMBER && type != Field.Type.TENSOR;
  }

  /** Returns the columns in their order, in which {@code pixels} is the last. */
  public Map<String, ColumnType> columns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    for (Column column : Column.values()) {
      columns.put(column.key(), column.type());
    }
    columns.put(IMAGES, new ColumnType.ListOf(FILE));
    columns.put(TENSORS, new ColumnType.ListOf(TENSOR));
    if (frames == Field.Type.FILE) {
      columns.put(VIDEO, FILE);
    }
    // A struct, since Hugging Face's datasets opens no file with a column of Parquet's type MAP.
    Map<String, ColumnType> numbers = new TreeMap<>();
    for (Field field : fields) {
      if (field.type() != Field.Type.TENSOR) {
        (field.type() == Field.Type.NUMBER ? numbers : columns)
            .put(field.name(), typeOf(field.type()));
      }
    }
    if (!numbers.isEmpty()) {
      columns.put(NUMBERS, new ColumnType.Struct(numbers));
    }
    columns.put(PIXELS, ColumnType.Plain.BYTES);
    return columns;
  }

  public static ColumnType typeOf(Field.Type type) {
    return switch (type) {
      case NUMBER -> ColumnType.Plain.DOUBLE;
      case NUMBERS -> new ColumnType.ListOf(ColumnType.Plain.DOUBLE);
      case TEXT -> ColumnType.Plain.TEXT;
      case TEXTS -> new ColumnType.ListOf(ColumnType.Plain.TEXT);
      case TENSOR -> TENSOR;
      case FILE -> FILE;
      case FILES -> new ColumnType.ListOf(FILE);
    };
  }
}
