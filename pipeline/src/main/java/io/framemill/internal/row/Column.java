package io.framemill.internal.row;

import static io.framemill.internal.row.ColumnType.Plain.DOUBLE;
import static io.framemill.internal.row.ColumnType.Plain.INT;
import static io.framemill.internal.row.ColumnType.Plain.LONG;
import static io.framemill.internal.row.ColumnType.Plain.TEXT;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.Json;
import io.framemill.internal.row.ColumnType.ListOf;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Size;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a row's key, which all datasets have. */
public enum Column {
  ID(TEXT, RowHeader::id),
  VIDEO_ID(TEXT, row -> row.video().videoId()),
  SOURCE(TEXT, row -> row.video().source()),
  CLIP_INDEX(INT, row -> row.position().clip()),
  CLIP_COUNT(INT, row -> row.position().clips()),
  VIEW_INDEX(INT, row -> row.position().view()),
  VIEW_COUNT(INT, row -> row.position().views()),
  PART_INDEX(INT, row -> row.position().part()),
  PART_COUNT(INT, row -> row.position().parts()),
  FRAME_INDICES(
      new ListOf(LONG), row -> Arrays.stream(row.frameIndices()).asLongStream().boxed().toList()),
  TIMESTAMPS(new ListOf(DOUBLE), row -> Arrays.stream(row.timestamps()).boxed().toList()),
  MODEL_TIMESTAMPS(
      new ListOf(DOUBLE), row -> Arrays.stream(row.modelTimestamps()).boxed().toList()),
  SAMPLE_FPS(DOUBLE, RowHeader::sampleFps),
  SHAPE(new ListOf(INT), RowHeader::shape),
  LAYOUT(TEXT, row -> row.layout().toString()),
  DTYPE(TEXT, row -> row.dtype().toString()),
  ENCODING(TEXT, RowHeader::encoding),
  SOURCE_FRAMES(LONG, row -> row.video().frames()),
  SOURCE_FPS(DOUBLE, row -> row.video().fps()),
  SOURCE_HEIGHT(INT, row -> row.video().size().height()),
  SOURCE_WIDTH(INT, row -> row.video().size().width()),
  LABEL(TEXT, row -> row.video().label()),
  CAPTION(TEXT, row -> row.video().caption()),
  LABEL_INDEX(LONG, row -> row.video().labelIndex()),
  ANNOTATIONS(new ListOf(TEXT), row -> row.video().annotations());

  @FunctionalInterface
  private interface Getter {
    @Nullable Object of(RowHeader row);
  }

  @SuppressWarnings("ImmutableEnumChecker") // None has a map.
  private final ColumnType type;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
  private final Getter getter;

  Column(ColumnType type, Getter getter) {
    this.type = type;
    this.getter = getter;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public ColumnType type() {
    return type;
  }

  /** Returns a row's value: a list, a text, a number or null. */
  public @Nullable Object value(RowHeader row) {
    return getter.of(row);
  }

  /** Builds a header from its columns. */
  public static RowHeader toHeader(Function<Column, JsonNode> cell) {
    Function<Column, double[]> numbers =
        column -> Json.items(cell.apply(column)).mapToDouble(JsonNode::asDouble).toArray();
    ToIntFunction<Column> integer = column -> cell.apply(column).asInt();
    Function<Column, String> name = column -> cell.apply(column).asText().toUpperCase(Locale.ROOT);
    VideoMetadata video =
        new VideoMetadata(
            cell.apply(VIDEO_ID).asText(),
            cell.apply(SOURCE).asText(),
            integer.applyAsInt(SOURCE_FRAMES),
            cell.apply(SOURCE_FPS).asDouble(),
            new Size(integer.applyAsInt(SOURCE_HEIGHT), integer.applyAsInt(SOURCE_WIDTH)),
            cell.apply(LABEL).textValue(),
            cell.apply(LABEL_INDEX).isNumber() ? cell.apply(LABEL_INDEX).asLong() : null,
            cell.apply(CAPTION).textValue(),
            Json.items(cell.apply(ANNOTATIONS)).map(JsonNode::asText).toList());
    int[] at =
        Stream.of(CLIP_INDEX, CLIP_COUNT, VIEW_INDEX, VIEW_COUNT, PART_INDEX, PART_COUNT)
            .mapToInt(integer)
            .toArray();
    Layout layout = Layout.valueOf(name.apply(LAYOUT));
    double[] shape = numbers.apply(SHAPE);
    return new RowHeader(
        video,
        new RowPosition(at[0], at[1], at[2], at[3], at[4], at[5]),
        Json.items(cell.apply(FRAME_INDICES)).mapToInt(JsonNode::asInt).toArray(),
        numbers.apply(TIMESTAMPS),
        numbers.apply(MODEL_TIMESTAMPS),
        cell.apply(SAMPLE_FPS).asDouble(),
        new Size((int) shape[layout.name().indexOf('H')], (int) shape[layout.name().indexOf('W')]),
        layout,
        Dtype.valueOf(name.apply(DTYPE)),
        cell.apply(ENCODING).asText());
  }
}
