package io.framemill.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Size;
import io.framemill.spi.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that all formats store, other than frames, measures and extra tensors. */
public enum Column {
  ID(Kind.TEXT, row -> row.header().id()),
  VIDEO_ID(Kind.TEXT, row -> video(row).videoId()),
  SOURCE(Kind.TEXT, row -> video(row).source()),
  CLIP_INDEX(Kind.INT, row -> row.header().position().clip()),
  CLIP_COUNT(Kind.INT, row -> row.header().position().clips()),
  VIEW_INDEX(Kind.INT, row -> row.header().position().view()),
  VIEW_COUNT(Kind.INT, row -> row.header().position().views()),
  PART_INDEX(Kind.INT, row -> row.header().position().part()),
  PART_COUNT(Kind.INT, row -> row.header().position().parts()),
  FRAME_INDICES(
      Kind.LONGS,
      row -> Arrays.stream(row.header().frameIndices()).asLongStream().boxed().toList()),
  TIMESTAMPS(Kind.DOUBLES, row -> Arrays.stream(row.header().timestamps()).boxed().toList()),
  MODEL_TIMESTAMPS(
      Kind.DOUBLES, row -> Arrays.stream(row.header().modelTimestamps()).boxed().toList()),
  SAMPLE_FPS(Kind.DOUBLE, row -> row.header().sampleFps()),
  SHAPE(Kind.INTS, row -> row.header().shape()),
  LAYOUT(Kind.TEXT, row -> row.header().layout().toString()),
  DTYPE(Kind.TEXT, row -> row.header().dtype().toString()),
  ENCODING(Kind.TEXT, row -> row.encoding().name()),
  SOURCE_FRAMES(Kind.LONG, row -> video(row).frames()),
  SOURCE_FPS(Kind.DOUBLE, row -> video(row).fps()),
  SOURCE_HEIGHT(Kind.INT, row -> video(row).size().height()),
  SOURCE_WIDTH(Kind.INT, row -> video(row).size().width()),
  LABEL(Kind.TEXT, row -> video(row).label()),
  CAPTION(Kind.TEXT, row -> video(row).caption()),
  LABEL_INDEX(Kind.LONG, row -> video(row).labelIndex()),
  ANNOTATIONS(Kind.TEXTS, row -> video(row).annotations());

  /** The name of the column that only datasets with {@code --measure} have. */
  public static final String MEASURES = "measures";

  /** A column's type; the plural ones are lists. */
  public enum Kind {
    TEXT,
    TEXTS,
    INT,
    INTS,
    LONG,
    LONGS,
    DOUBLE,
    DOUBLES;

    public boolean isList() {
      return name().endsWith("S");
    }
  }

  @FunctionalInterface
  private interface Getter {
    @Nullable Object of(Row row);
  }

  private final Kind kind;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
  private final Getter getter;

  Column(Kind kind, Getter getter) {
    this.kind = kind;
    this.getter = getter;
  }

  private static VideoMetadata video(Row row) {
    return row.header().video();
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns a row's value: a list, a text, a number or null. */
  public @Nullable Object value(Row row) {
    return getter.of(row);
  }

  public Kind kind() {
    return kind;
  }

  /** Returns a row's value as a list: of one for a scalar, and empty for null. */
  public List<?> values(Row row) {
    Object value = value(row);
    return value instanceof List<?> list ? list : Stream.ofNullable(value).toList();
  }

  /** Builds a row from its columns, each given as {@link #values} gives it. */
  public static Row toRow(
      Function<Column, List<?>> values,
      Map<String, Double> measures,
      byte[] pixels,
      List<byte[]> files,
      List<Tensor> tensors) {
    Function<Column, Optional<String>> text =
        column -> values.apply(column).stream().findFirst().map(String::valueOf);
    Function<Column, double[]> numbers =
        column ->
            values.apply(column).stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .toArray();
    ToIntFunction<Column> integer = column -> (int) numbers.apply(column)[0];
    Function<Column, String> name =
        column -> text.apply(column).orElseThrow().toUpperCase(Locale.ROOT);
    VideoMetadata video =
        new VideoMetadata(
            text.apply(VIDEO_ID).orElseThrow(),
            text.apply(SOURCE).orElseThrow(),
            integer.applyAsInt(SOURCE_FRAMES),
            numbers.apply(SOURCE_FPS)[0],
            new Size(integer.applyAsInt(SOURCE_HEIGHT), integer.applyAsInt(SOURCE_WIDTH)),
            text.apply(LABEL).orElse(null),
            text.apply(LABEL_INDEX).map(Long::valueOf).orElse(null),
            text.apply(CAPTION).orElse(null),
            values.apply(ANNOTATIONS).stream().map(String::valueOf).toList());
    int[] at =
        Stream.of(CLIP_INDEX, CLIP_COUNT, VIEW_INDEX, VIEW_COUNT, PART_INDEX, PART_COUNT)
            .mapToInt(integer)
            .toArray();
    Layout layout = Layout.valueOf(name.apply(LAYOUT));
    double[] shape = numbers.apply(SHAPE);
    RowHeader header =
        new RowHeader(
            video,
            new RowPosition(at[0], at[1], at[2], at[3], at[4], at[5]),
            Arrays.stream(numbers.apply(FRAME_INDICES)).mapToInt(frame -> (int) frame).toArray(),
            numbers.apply(TIMESTAMPS),
            numbers.apply(MODEL_TIMESTAMPS),
            numbers.apply(SAMPLE_FPS)[0],
            new Size(
                (int) shape[layout.name().indexOf('H')], (int) shape[layout.name().indexOf('W')]),
            layout,
            Dtype.valueOf(name.apply(DTYPE)),
            new TreeMap<>(measures));
    return new Row(
        header,
        requireNonNull(FrameEncoding.BY_NAME.get(text.apply(ENCODING).orElseThrow())),
        pixels,
        files,
        tensors);
  }

  /** Builds a row from an object that has its columns, and perhaps its measures, by name. */
  static Row toRow(JsonNode fields, byte[] pixels, List<byte[]> files, List<Tensor> tensors) {
    Function<Column, List<?>> values =
        column -> {
          JsonNode value = fields.path(column.key());
          return (value.isArray() || value.isNull() ? Json.items(value) : Stream.of(value))
              .map(one -> one.isNumber() ? one.numberValue() : one.asText())
              .toList();
        };
    Map<String, Double> measures =
        fields.path(MEASURES).properties().stream()
            .collect(toMap(Map.Entry::getKey, measure -> measure.getValue().asDouble()));
    return toRow(values, measures, pixels, files, tensors);
  }
}
