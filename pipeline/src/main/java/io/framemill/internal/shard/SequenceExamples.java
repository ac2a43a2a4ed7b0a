package io.framemill.internal.shard;

import static com.google.protobuf.UnsafeByteOperations.unsafeWrap;
import static io.framemill.internal.row.ColumnType.Plain.DOUBLE;
import static io.framemill.internal.row.ColumnType.Plain.LONG;
import static io.framemill.internal.row.ColumnType.Plain.TEXT;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.Column;
import io.framemill.internal.row.ColumnType;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.spi.Field;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row as a {@code tf.train.SequenceExample}, under the keys that DMVR and MediaSequence read. */
public final class SequenceExamples {
  private static final String OWN = "framemill/";
  private static final String TENSOR = OWN + RowSchema.TENSORS + "/";
  private static final String NUMBER = OWN + RowSchema.NUMBERS + "/";
  private static final String FILE = OWN + "files/";

  /** A feature is always a list, so this one names the texts and files that are no lists. */
  private static final String SINGLE = OWN + "values/single";

  private static final String MEDIA = "clip/encoded_media_bytes";
  private static final String FRAMES = "image/encoded";
  private static final String TIMES = "image/timestamp";

  // The numbers of fields in TensorFlow's example.proto.
  private static final int CONTEXT = 1;
  private static final int FEATURE_LISTS = 2;

  private final Map<String, ByteString> context;

  private SequenceExamples(Map<String, ByteString> context) {
    this.context = context;
  }

  public static ByteString encode(Row row) throws IOException {
    List<Long> micros =
        Arrays.stream(row.header().timestamps()).mapToObj(time -> Math.round(time * 1e6)).toList();
    SequenceExamples example = new SequenceExamples(new LinkedHashMap<>());
    example.putUsualKeys(row.header(), micros);
    for (Column column : Column.values()) {
      Object value = column.value(row.header());
      example.put(OWN + column.key(), column.type(), value == null ? List.of() : value);
    }
    example.put(TENSOR + "names", TEXT, row.tensors().stream().map(Tensor::name).toList());
    for (Value value : row.values()) {
      example.put(value);
    }
    List<String> single =
        row.values().stream()
            .filter(value -> value instanceof Value.Text || value instanceof Value.File)
            .map(Value::name)
            .toList();
    example.put(SINGLE, TEXT, single.isEmpty() ? null : single);
    if (row.frames() instanceof Value.File) {
      example.putBytes(MEDIA, row.files());
    }
    return TfFeatures.map(CONTEXT, example.context).concat(featureLists(row, micros));
  }

  private void putUsualKeys(RowHeader header, List<Long> micros) throws IOException {
    VideoMetadata video = header.video();
    put("example/id", TEXT, header.id());
    put("clip/data_path", TEXT, video.source());
    put("clip/start/timestamp", LONG, Collections.min(micros));
    put("clip/end/timestamp", LONG, Collections.max(micros));
    put("clip/label/index", LONG, video.labelIndex());
    put("clip/label/string", TEXT, video.label());
    put("clip/label/text", TEXT, video.label());
    put("caption/string", TEXT, video.caption());
    put("image/format", TEXT, header.encoding().toUpperCase(Locale.ROOT));
    put("image/height", LONG, header.size().height());
    put("image/width", LONG, header.size().width());
    put("image/channels", LONG, 3);
    put("image/frame_rate", DOUBLE, header.sampleFps());
  }

  private void put(Value value) throws IOException {
    String name = value.name();
    switch (value.type()) {
      case NUMBER -> put(NUMBER + name, DOUBLE, ((Value.Scalar) value).number());
      case NUMBERS -> put(OWN + name, DOUBLE, ((Value.Numbers) value).numbers());
      case TEXT -> put(OWN + name, TEXT, ((Value.Text) value).text());
      case TEXTS -> put(OWN + name, TEXT, ((Value.Texts) value).texts());
      case TENSOR -> {
        Tensor tensor = (Tensor) value;
        put(TENSOR + name + "/dtype", TEXT, tensor.dtype());
        put(TENSOR + name + "/layout", TEXT, tensor.layout());
        put(TENSOR + name + "/shape", LONG, tensor.shape());
        putBytes(TENSOR + name + "/data", List.of(tensor.data()));
      }
      case FILE, FILES -> {
        put(
            FILE + name + "/format",
            TEXT,
            value instanceof Value.File file ? file.format() : ((Value.Files) value).format());
        putBytes(FILE + name + "/data", Row.contentOf(value));
      }
    }
  }

  /** Takes one value, a list, or null for no feature. */
  private void put(String key, ColumnType type, @Nullable Object value) throws IOException {
    if (value != null) {
      context.put(key, TfFeatures.of(type, value instanceof List<?> list ? list : List.of(value)));
    }
  }

  private void putBytes(String key, List<byte[]> values) throws IOException {
    context.put(key, TfFeatures.bytes(values.stream().map(bytes -> unsafeWrap(bytes)).toList()));
  }

  private static ByteString featureLists(Row row, List<Long> micros) throws IOException {
    int frameBytes = row.header().frameBytes();
    List<ByteString> frames = new ArrayList<>();
    List<ByteString> times = new ArrayList<>();
    for (int slot = 0; slot < micros.size(); slot++) {
      if (row.frames() instanceof Tensor pixels) {
        frames.add(
            TfFeatures.bytes(List.of(unsafeWrap(pixels.data(), slot * frameBytes, frameBytes))));
      } else if (row.frames() instanceof Value.Files images) {
        frames.add(TfFeatures.bytes(List.of(unsafeWrap(images.files().get(slot)))));
      }
      times.add(TfFeatures.of(LONG, List.of(micros.get(slot))));
    }
    return TfFeatures.map(
        FEATURE_LISTS,
        new TreeMap<>(Map.of(FRAMES, TfFeatures.list(frames), TIMES, TfFeatures.list(times))));
  }

  static Row decode(ByteString bytes) throws IOException {
    SequenceExamples example = new SequenceExamples(TfFeatures.readMap(CONTEXT, bytes));
    Map<String, ByteString> lists = TfFeatures.readMap(FEATURE_LISTS, bytes);
    RowHeader header = example.header(requireNonNull(lists.get(TIMES)));
    List<Value> values = new ArrayList<>();
    for (String key : example.context.keySet()) {
      example.valueAt(key).ifPresent(values::add);
    }
    return new Row(header, example.frames(header, requireNonNull(lists.get(FRAMES))), values);
  }

  private RowHeader header(ByteString microseconds) throws IOException {
    Map<Column, JsonNode> cells = new EnumMap<>(Column.class);
    for (Column column : Column.values()) {
      String key = OWN + column.key();
      List<?> values = TfFeatures.holdsBytes(feature(key)) ? texts(key) : numbers(key);
      cells.put(
          column,
          Cells.plain(
              column.type() instanceof ColumnType.ListOf
                  ? values
                  : values.stream().findFirst().orElse(null)));
    }
    // A time is stored as a float and as microseconds. This one rounds to both again.
    List<Number> floats = numbers(OWN + Column.TIMESTAMPS.key());
    List<Double> times = new ArrayList<>();
    for (ByteString feature : TfFeatures.readList(microseconds)) {
      double micros = TfFeatures.readNumbers(feature).get(0).doubleValue();
      double time = floats.get(times.size()).doubleValue();
      times.add(
          (float) (micros / 1e6) == time
              ? micros / 1e6
              : Math.max((micros - 0.4999) / 1e6, Math.min((micros + 0.4999) / 1e6, time)));
    }
    cells.put(Column.TIMESTAMPS, Cells.plain(times));
    return Column.toHeader(column -> requireNonNull(cells.get(column)));
  }

  private Value frames(RowHeader header, ByteString list) throws IOException {
    if (context.containsKey(MEDIA)) {
      return header.framesOf(Field.Type.FILE, contents(MEDIA));
    }
    List<ByteString> frames = new ArrayList<>();
    for (ByteString feature : TfFeatures.readList(list)) {
      frames.addAll(TfFeatures.readBytes(feature));
    }
    return header.encoding().equals(RowSchema.RAW)
        ? header.framesOf(ByteString.copyFrom(frames).toByteArray())
        : header.framesOf(Field.Type.FILES, frames.stream().map(ByteString::toByteArray).toList());
  }

  /** Returns the value whose last feature has this key, if one has. */
  private Optional<Value> valueAt(String key) throws IOException {
    String stem = key.substring(0, key.lastIndexOf('/') + 1);
    String last = key.substring(stem.length());
    if (stem.equals(NUMBER)) {
      return Optional.of(new Value.Scalar(last, numbers(key).get(0).doubleValue()));
    } else if (stem.equals(OWN) && !RowSchema.isBuiltIn(last)) {
      return Optional.of(
          isSingle(last)
              ? new Value.Text(last, texts(key).get(0))
              : TfFeatures.holdsBytes(feature(key))
                  ? new Value.Texts(last, texts(key))
                  : new Value.Numbers(
                      last, numbers(key).stream().map(Number::doubleValue).toList()));
    } else if (stem.startsWith(TENSOR) && last.equals("data")) {
      return Optional.of(
          new Tensor(
              stem.substring(TENSOR.length(), stem.length() - 1),
              texts(stem + "dtype").get(0),
              texts(stem + "layout").get(0),
              numbers(stem + "shape").stream().map(Number::intValue).toList(),
              contents(key).get(0)));
    } else if (stem.startsWith(FILE) && last.equals("data")) {
      String name = stem.substring(FILE.length(), stem.length() - 1);
      String format = texts(stem + "format").get(0);
      return Optional.of(
          isSingle(name)
              ? new Value.File(name, format, contents(key).get(0))
              : new Value.Files(name, format, contents(key)));
    }
    return Optional.empty();
  }

  private boolean isSingle(String name) throws IOException {
    return context.containsKey(SINGLE) && texts(SINGLE).contains(name);
  }

  private ByteString feature(String key) {
    return requireNonNull(context.get(key), key);
  }

  private List<String> texts(String key) throws IOException {
    return TfFeatures.readTexts(feature(key));
  }

  private List<Number> numbers(String key) throws IOException {
    return TfFeatures.readNumbers(feature(key));
  }

  private List<byte[]> contents(String key) throws IOException {
    return TfFeatures.readBytes(feature(key)).stream().map(ByteString::toByteArray).toList();
  }
}
