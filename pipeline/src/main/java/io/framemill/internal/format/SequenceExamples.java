package io.framemill.internal.format;

import static com.google.protobuf.UnsafeByteOperations.unsafeWrap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import io.framemill.internal.Sink;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A row as a {@code tf.train.SequenceExample}, under the keys that DMVR and MediaSequence read. A
 * message here is a chain of views on the row's arrays, so no frame is copied.
 */
public final class SequenceExamples {
  private static final String OWN = "framemill/";
  private static final String TENSOR = OWN + "tensors/";
  private static final String MEASURE = OWN + Column.MEASURES + "/";
  private static final String MEDIA = "clip/encoded_media_bytes";
  private static final String FRAMES = "image/encoded";
  private static final String TIMES = "image/timestamp";

  // The numbers of fields in TensorFlow's example.proto and feature.proto.
  private static final int CONTEXT = 1;
  private static final int FEATURE_LISTS = 2;
  private static final int BYTES = 1;
  private static final int FLOATS = 2;
  private static final int INTEGERS = 3;
  private static final int ELEMENT = 1;
  private static final int MAP_KEY = 1;
  private static final int MAP_VALUE = 2;

  private SequenceExamples() {}

  public static ByteString encode(Row row) throws IOException {
    RowHeader header = row.header();
    VideoMetadata video = header.video();
    List<Long> micros =
        Arrays.stream(header.timestamps()).mapToObj(time -> Math.round(time * 1e6)).toList();
    Map<String, @Nullable Object> known = new LinkedHashMap<>();
    known.put("example/id", header.id());
    known.put("clip/data_path", video.source());
    known.put("clip/start/timestamp", Collections.min(micros));
    known.put("clip/end/timestamp", Collections.max(micros));
    known.put("clip/label/index", video.labelIndex());
    known.put("clip/label/string", video.label());
    known.put("clip/label/text", video.label());
    known.put("caption/string", video.caption());
    known.put("image/format", row.encoding().name().toUpperCase(Locale.ROOT));
    known.put("image/height", header.size().height());
    known.put("image/width", header.size().width());
    known.put("image/channels", 3);
    known.put("image/frame_rate", header.sampleFps());
    Map<String, ByteString> context = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> entry : known.entrySet()) {
      Object value = entry.getValue();
      if (value != null) {
        Column.Kind kind =
            value instanceof String
                ? Column.Kind.TEXT
                : value instanceof Double ? Column.Kind.DOUBLE : Column.Kind.LONG;
        context.put(entry.getKey(), feature(kind, List.of(value)));
      }
    }
    for (Column column : Column.values()) {
      context.put(OWN + column.key(), feature(column.kind(), column.values(row)));
    }
    context.put(
        TENSOR + "names",
        feature(Column.Kind.TEXTS, row.tensors().stream().map(Tensor::name).toList()));
    for (Tensor tensor : row.tensors()) {
      String key = TENSOR + tensor.name();
      context.put(key + "/dtype", feature(Column.Kind.TEXT, List.of(tensor.dtype())));
      context.put(key + "/layout", feature(Column.Kind.TEXT, List.of(tensor.layout())));
      context.put(key + "/shape", feature(Column.Kind.INTS, tensor.shape()));
      context.put(key + "/data", bytes(unsafeWrap(tensor.data())));
    }
    for (Map.Entry<String, Double> measure : header.measures().entrySet()) {
      context.put(
          MEASURE + measure.getKey(), feature(Column.Kind.DOUBLE, List.of(measure.getValue())));
    }
    if (row.isMp4()) {
      context.put(MEDIA, bytes(unsafeWrap(row.files().get(0))));
    }
    return field(CONTEXT, map(context)).concat(field(FEATURE_LISTS, featureLists(row, micros)));
  }

  private static ByteString featureLists(Row row, List<Long> micros) throws IOException {
    RowHeader header = row.header();
    ByteString frames = ByteString.EMPTY;
    ByteString times = ByteString.EMPTY;
    for (int slot = 0; slot < header.frames(); slot++) {
      if (!row.isMp4()) {
        ByteString frame =
            row.isRaw()
                ? unsafeWrap(row.pixels(), slot * header.frameBytes(), header.frameBytes())
                : unsafeWrap(row.files().get(slot));
        frames = frames.concat(field(ELEMENT, bytes(frame)));
      }
      times = times.concat(field(ELEMENT, feature(Column.Kind.LONG, List.of(micros.get(slot)))));
    }
    return map(new TreeMap<>(Map.of(FRAMES, frames, TIMES, times)));
  }

  private static ByteString bytes(ByteString value) throws IOException {
    return field(BYTES, field(ELEMENT, value));
  }

  private static ByteString feature(Column.Kind kind, List<?> values) throws IOException {
    int list =
        switch (kind) {
          case TEXT, TEXTS -> BYTES;
          case INT, INTS, LONG, LONGS -> INTEGERS;
          case DOUBLE, DOUBLES -> FLOATS;
        };
    ByteString content =
        written(
            out -> {
              for (Object value : values) {
                switch (list) {
                  case BYTES -> out.writeString(ELEMENT, value.toString());
                  case INTEGERS -> out.writeInt64NoTag(((Number) value).longValue());
                  default -> out.writeFloatNoTag(((Number) value).floatValue());
                }
              }
            });
    // Numbers are packed into one element.
    return field(list, list == BYTES || values.isEmpty() ? content : field(ELEMENT, content));
  }

  private static ByteString map(Map<String, ByteString> entries) throws IOException {
    ByteString map = ByteString.EMPTY;
    for (Map.Entry<String, ByteString> entry : entries.entrySet()) {
      ByteString key = field(MAP_KEY, ByteString.copyFromUtf8(entry.getKey()));
      map = map.concat(field(ELEMENT, key.concat(field(MAP_VALUE, entry.getValue()))));
    }
    return map;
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

  static Row decode(ByteString example) throws IOException {
    Map<String, List<?>> context = new HashMap<>();
    for (Map.Entry<String, ByteString> feature : entries(example, CONTEXT).entrySet()) {
      context.put(feature.getKey(), values(feature.getValue()));
    }
    Function<String, List<?>> values = key -> requireNonNull(context.get(key), key);
    Function<String, List<?>> plain =
        key ->
            values.apply(key).stream()
                .map(value -> value instanceof ByteString text ? text.toStringUtf8() : value)
                .toList();
    List<Tensor> tensors = new ArrayList<>();
    for (Object name : plain.apply(TENSOR + "names")) {
      String key = TENSOR + name;
      tensors.add(
          new Tensor(
              name.toString(),
              plain.apply(key + "/dtype").get(0).toString(),
              plain.apply(key + "/layout").get(0).toString(),
              values.apply(key + "/shape").stream()
                  .map(side -> ((Number) side).intValue())
                  .toList(),
              ((ByteString) values.apply(key + "/data").get(0)).toByteArray()));
    }
    Map<String, ByteString> lists = entries(example, FEATURE_LISTS);
    List<ByteString> frames =
        context.containsKey(MEDIA)
            ? List.of((ByteString) values.apply(MEDIA).get(0))
            : fields(requireNonNull(lists.get(FRAMES)), ELEMENT, BYTES, ELEMENT);
    Map<String, Double> measures =
        context.keySet().stream()
            .filter(key -> key.startsWith(MEASURE))
            .collect(
                toMap(
                    key -> key.substring(MEASURE.length()),
                    key -> ((Number) values.apply(key).get(0)).doubleValue()));
    List<Double> times =
        times(values.apply(OWN + Column.TIMESTAMPS.key()), requireNonNull(lists.get(TIMES)));
    Function<Column, List<?>> columns =
        column -> column == Column.TIMESTAMPS ? times : plain.apply(OWN + column.key());
    return columns.apply(Column.ENCODING).contains(new RawEncoding().name())
        ? Column.toRow(
            columns, measures, ByteString.copyFrom(frames).toByteArray(), List.of(), tensors)
        : Column.toRow(
            columns,
            measures,
            new byte[0],
            frames.stream().map(ByteString::toByteArray).toList(),
            tensors);
  }

  /** A time is stored as a float and as microseconds. This one rounds to both again. */
  private static List<Double> times(List<?> floats, ByteString microseconds) throws IOException {
    List<Double> times = new ArrayList<>();
    for (ByteString feature : fields(microseconds, ELEMENT)) {
      double micros = ((Number) values(feature).get(0)).doubleValue();
      double time = ((Number) floats.get(times.size())).doubleValue();
      times.add(Math.max((micros - 0.4999) / 1e6, Math.min((micros + 0.4999) / 1e6, time)));
    }
    return times;
  }

  private static Map<String, ByteString> entries(ByteString example, int map) throws IOException {
    Map<String, ByteString> entries = new HashMap<>();
    for (ByteString entry : fields(example, map, ELEMENT)) {
      entries.put(fields(entry, MAP_KEY).get(0).toStringUtf8(), fields(entry, MAP_VALUE).get(0));
    }
    return entries;
  }

  private static List<?> values(ByteString feature) throws IOException {
    List<Object> values = new ArrayList<>(fields(feature, BYTES, ELEMENT));
    for (int list : List.of(FLOATS, INTEGERS)) {
      CodedInputStream packed = ByteString.copyFrom(fields(feature, list, ELEMENT)).newCodedInput();
      while (!packed.isAtEnd()) {
        values.add(
            list == FLOATS ? Float.valueOf(packed.readFloat()) : (Object) packed.readInt64());
      }
    }
    return values;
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
