package io.framemill.internal.shard;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import io.framemill.internal.Sink;
import io.framemill.internal.row.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * TensorFlow's features, as protobuf spells them. A message here is a chain of views on the arrays
 * that it was given, so no frame is copied.
 */
final class TfFeatures {
  // The numbers of fields in TensorFlow's feature.proto.
  private static final int BYTES = 1;
  private static final int FLOATS = 2;
  private static final int INTEGERS = 3;
  private static final int ELEMENT = 1;
  private static final int MAP_KEY = 1;
  private static final int MAP_VALUE = 2;

  private TfFeatures() {}

  static ByteString bytes(List<ByteString> values) throws IOException {
    return field(BYTES, list(values));
  }

  /** Returns the feature of texts or numbers. It has no other width than 32 bits for a float. */
  static ByteString of(ColumnType type, List<?> values) throws IOException {
    ColumnType element = type instanceof ColumnType.ListOf list ? list.element() : type;
    if (element == ColumnType.Plain.TEXT) {
      return bytes(values.stream().map(text -> ByteString.copyFromUtf8((String) text)).toList());
    }
    boolean floats = element == ColumnType.Plain.DOUBLE;
    ByteString packed =
        written(
            out -> {
              for (Object value : values) {
                if (floats) {
                  out.writeFloatNoTag(((Number) value).floatValue());
                } else {
                  out.writeInt64NoTag(((Number) value).longValue());
                }
              }
            });
    return field(floats ? FLOATS : INTEGERS, values.isEmpty() ? packed : field(ELEMENT, packed));
  }

  static ByteString list(List<ByteString> elements) throws IOException {
    ByteString list = ByteString.EMPTY;
    for (ByteString element : elements) {
      list = list.concat(field(ELEMENT, element));
    }
    return list;
  }

  /** Returns the field of a message that holds features, or lists of them, by name. */
  static ByteString map(int number, Map<String, ByteString> byName) throws IOException {
    List<ByteString> entries = new ArrayList<>();
    for (Map.Entry<String, ByteString> entry : byName.entrySet()) {
      entries.add(
          field(MAP_KEY, ByteString.copyFromUtf8(entry.getKey()))
              .concat(field(MAP_VALUE, entry.getValue())));
    }
    return field(number, list(entries));
  }

  private static ByteString field(int number, ByteString value) throws IOException {
    return written(
            out -> {
              out.writeTag(number, WireFormat.WIRETYPE_LENGTH_DELIMITED);
              out.writeUInt32NoTag(value.size());
            })
        .concat(value);
  }

  private static ByteString written(Sink<CodedOutputStream> content) throws IOException {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 128);
    content.accept(out);
    out.flush();
    return bytes.toByteString();
  }

  static Map<String, ByteString> readMap(int number, ByteString message) throws IOException {
    Map<String, ByteString> entries = new LinkedHashMap<>();
    for (ByteString entry : fields(message, number, ELEMENT)) {
      entries.put(fields(entry, MAP_KEY).get(0).toStringUtf8(), fields(entry, MAP_VALUE).get(0));
    }
    return entries;
  }

  static List<ByteString> readList(ByteString list) throws IOException {
    return fields(list, ELEMENT);
  }

  static List<ByteString> readBytes(ByteString feature) throws IOException {
    return fields(feature, BYTES, ELEMENT);
  }

  static List<String> readTexts(ByteString feature) throws IOException {
    return readBytes(feature).stream().map(ByteString::toStringUtf8).toList();
  }

  static List<Number> readNumbers(ByteString feature) throws IOException {
    List<Number> values = new ArrayList<>();
    for (int list : List.of(FLOATS, INTEGERS)) {
      CodedInputStream packed = ByteString.copyFrom(fields(feature, list, ELEMENT)).newCodedInput();
      while (!packed.isAtEnd()) {
        values.add(
            list == FLOATS ? Float.valueOf(packed.readFloat()) : (Number) packed.readInt64());
      }
    }
    return values;
  }

  static boolean holdsBytes(ByteString feature) throws IOException {
    return !fields(feature, BYTES).isEmpty();
  }

  /** Returns the values at the end of a path of field numbers. */
  private static List<ByteString> fields(ByteString message, int... path) throws IOException {
    if (path.length == 0) {
      return List.of(message);
    }
    CodedInputStream in = message.newCodedInput();
    in.enableAliasing(true);
    List<ByteString> values = new ArrayList<>();
    for (ByteString inner :
        UnknownFieldSet.parseFrom(in).getField(path[0]).getLengthDelimitedList()) {
      values.addAll(fields(inner, Arrays.copyOfRange(path, 1, path.length)));
    }
    return values;
  }
}
