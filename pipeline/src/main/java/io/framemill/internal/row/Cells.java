package io.framemill.internal.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.spi.Field;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row as a JSON object with a cell for each column of its {@link RowSchema}. No bytes are copied.
 */
public final class Cells {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Cells() {}

  public static ObjectNode of(Row row) {
    ObjectNode cells = Json.object();
    for (Column column : Column.values()) {
      cells.set(column.key(), plain(column.value(row.header())));
    }
    cells.putArray(RowSchema.TENSORS).addAll(row.tensors().stream().map(Cells::cell).toList());
    row.numbers()
        .forEach((name, number) -> cells.withObjectProperty(RowSchema.NUMBERS).put(name, number));
    for (Value value : row.values()) {
      if (RowSchema.hasOwnColumn(value.type())) {
        cells.set(value.name(), cell(value));
      }
    }
    if (row.frames() instanceof Tensor pixels) {
      cells.put(pixels.name(), pixels.data());
    } else if (row.frames() != null) {
      JsonNode files = cell(row.frames());
      // The column "encoding" has their format.
      files.findParents("path").forEach(file -> ((ObjectNode) file).remove("path"));
      cells.set(row.frames().name(), files);
    }
    return cells;
  }

  public static JsonNode cell(Value value) {
    return switch (value.type()) {
      case NUMBER -> plain(((Value.Scalar) value).number());
      case NUMBERS -> plain(((Value.Numbers) value).numbers());
      case TEXT -> plain(((Value.Text) value).text());
      case TEXTS -> plain(((Value.Texts) value).texts());
      case TENSOR -> tensor((Tensor) value);
      case FILE -> file(value.name(), ((Value.File) value).format(), ((Value.File) value).bytes());
      case FILES -> files((Value.Files) value);
    };
  }

  /** Returns the cell of a text, a number, a list of those, or null. */
  public static JsonNode plain(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return NODES.arrayNode().addAll(list.stream().map(Cells::plain).toList());
    } else if (value instanceof Double || value instanceof Float) {
      return NODES.numberNode(((Number) value).doubleValue());
    } else if (value instanceof Number integer) {
      return NODES.numberNode(integer.longValue());
    }
    return value == null ? NODES.nullNode() : NODES.textNode((String) value);
  }

  private static JsonNode tensor(Tensor tensor) {
    return Json.object()
        .put("name", tensor.name())
        .put("dtype", tensor.dtype())
        .put("layout", tensor.layout())
        .<ObjectNode>set("shape", plain(tensor.shape()))
        .put("data", tensor.data());
  }

  private static JsonNode file(String stem, String format, byte[] bytes) {
    return Json.object().put("bytes", bytes).put("path", stem + "." + format);
  }

  private static JsonNode files(Value.Files value) {
    ArrayNode files = NODES.arrayNode();
    for (byte[] bytes : value.files()) {
      files.add(
          file(
              String.format(Locale.ROOT, "%s.%05d", value.name(), files.size()),
              value.format(),
              bytes));
    }
    return files;
  }

  /**
   * Returns the row of some cells, which may lack those that have bytes.
   *
   * @param fields the types of empty lists, where those matter; cells tell all others
   */
  public static Row toRow(JsonNode cells, List<Field> fields) {
    RowHeader header = Column.toHeader(column -> cells.path(column.key()));
    List<Value> values = new ArrayList<>();
    for (JsonNode tensor : cells.path(RowSchema.TENSORS)) {
      values.add(tensorOf(tensor));
    }
    for (Map.Entry<String, JsonNode> number : cells.path(RowSchema.NUMBERS).properties()) {
      values.add(new Value.Scalar(number.getKey(), number.getValue().asDouble()));
    }
    for (Map.Entry<String, JsonNode> cell : cells.properties()) {
      if (!RowSchema.isBuiltIn(cell.getKey())) {
        values.add(value(cell.getKey(), cell.getValue(), fields));
      }
    }
    return new Row(header, frames(header, cells), values);
  }

  /** Returns the value that {@link #cell} spelled. */
  public static Value value(Field field, JsonNode cell) {
    return switch (field.type()) {
      case NUMBER -> new Value.Scalar(field.name(), cell.asDouble());
      case TENSOR -> tensorOf(cell);
      default -> value(field.name(), cell, List.of(field));
    };
  }

  private static Tensor tensorOf(JsonNode cell) {
    return new Tensor(
        cell.path("name").asText(),
        cell.path("dtype").asText(),
        cell.path("layout").asText(),
        Json.items(cell.path("shape")).map(JsonNode::asInt).toList(),
        bytes(cell.path("data")));
  }

  private static @Nullable Value frames(RowHeader header, JsonNode cells) {
    if (cells.hasNonNull(RowSchema.VIDEO)) {
      return header.framesOf(Field.Type.FILE, contents(cells.get(RowSchema.VIDEO)));
    } else if (cells.hasNonNull(RowSchema.IMAGES)) {
      return header.framesOf(Field.Type.FILES, contents(cells.get(RowSchema.IMAGES)));
    }
    return cells.hasNonNull(RowSchema.PIXELS)
        ? header.framesOf(bytes(cells.get(RowSchema.PIXELS)))
        : null;
  }

  private static Value value(String name, JsonNode cell, List<Field> fields) {
    String format = cell.findPath("path").asText("").replaceFirst(".*\\.", "");
    if (cell.isTextual()) {
      return new Value.Text(name, cell.asText());
    } else if (cell.isObject()) {
      return new Value.File(name, format, contents(cell).get(0));
    } else if (cell.path(0).isObject() || fields.contains(new Field(name, Field.Type.FILES))) {
      return new Value.Files(name, format.isEmpty() ? "none" : format, contents(cell));
    } else if (cell.path(0).isNumber() || fields.contains(new Field(name, Field.Type.NUMBERS))) {
      return new Value.Numbers(name, Json.items(cell).map(JsonNode::asDouble).toList());
    }
    return new Value.Texts(name, Json.items(cell).map(JsonNode::asText).toList());
  }

  private static List<byte[]> contents(JsonNode files) {
    return (files.isArray() ? Json.items(files) : Stream.of(files))
        .map(file -> bytes(file.path("bytes")))
        .toList();
  }

  /** Returns the bytes of a cell; none if it was read without them. */
  public static byte[] bytes(JsonNode cell) {
    return cell instanceof BinaryNode binary ? binary.binaryValue() : new byte[0];
  }
}
