package io.framemill.internal.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.beam.BeamRows;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.spi.Field;
import io.framemill.spi.Size;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every format holds every type of value. */
class ShardFormatTest {
  private static final byte[] BYTES = {1, 2, 3};
  private static final List<Value> VALUES =
      List.of(
          new Tensor("data", "uint8", "C", List.of(3), BYTES),
          new Value.Scalar("caption", 0.5),
          new Value.Text("words", "é \"path\"\n"),
          new Value.Texts("tags", List.of("a", "")),
          new Value.Texts("no-tags", List.of()),
          new Value.Numbers("scores", List.of(1.0, -0.25)),
          new Value.Numbers("no-scores", List.of()),
          new Value.File("path", "json", BYTES),
          new Value.Files("stills", "png", List.of(BYTES, new byte[0])),
          new Value.Files("no-stills", "png", List.of()));

  @TempDir Path folder;

  static Stream<Object[]> formatsAndFrames() {
    return ShardFormat.BY_NAME.values().stream()
        .flatMap(
            format ->
                Stream.of(Field.Type.TENSOR, Field.Type.FILES, Field.Type.FILE)
                    .map(frames -> new Object[] {format, frames}));
  }

  private static Row row(Field.Type frames, int clip) {
    Size size = new Size(1, 1);
    RowHeader header =
        new RowHeader(
            new VideoMetadata("v", "v.mp4", 9, 30, size, "cat", 7L, null, List.of("{}")),
            new RowPosition(clip, 2, 0, 1, 0, 1),
            new int[] {0, 3},
            new double[] {0, 43.8},
            new double[] {0, 1},
            8,
            size,
            Layout.THWC,
            Dtype.UINT8,
            frames == Field.Type.TENSOR ? RowSchema.RAW : "new");
    return new Row(
        header,
        frames == Field.Type.TENSOR
            ? header.framesOf(new byte[6])
            : header.framesOf(frames, List.of(BYTES, BYTES)),
        VALUES);
  }

  private static byte[] write(ShardFormat format, Field.Type frames, List<Row> rows)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ShardFormat.Writer writer =
        format.writer(
            new CountingStream(bytes),
            new RowSchema(frames, VALUES.stream().map(Field::of).toList()));
    for (Row row : rows) {
      writer.write(row);
    }
    writer.finish();
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @MethodSource("formatsAndFrames")
  void rowsThatAreReadAndWrittenAgainGiveTheSameBytes(ShardFormat format, Field.Type frames)
      throws IOException {
    List<Row> rows = List.of(row(frames, 0), row(frames, 1));
    byte[] bytes = write(format, frames, rows);
    FileInfo shard = Storage.DEFAULT.find(Files.write(folder.resolve("shard"), bytes).toString());
    List<Row> read = new ArrayList<>();
    format.read(Storage.DEFAULT, shard, true, read::add);
    assertThat(read).usingRecursiveComparison().ignoringFields("values").isEqualTo(rows);
    // Cells do not tell what an empty list would have held.
    Predicate<Value> isFilled = value -> !value.name().startsWith("no-");
    assertThat(read.get(1).values())
        .filteredOn(isFilled)
        .usingRecursiveFieldByFieldElementComparator()
        .containsExactlyInAnyOrderElementsOf(VALUES.stream().filter(isFilled).toList());
    assertThat(write(format, frames, read)).isEqualTo(bytes);

    List<Row> light = new ArrayList<>();
    format.read(Storage.DEFAULT, shard, false, light::add);
    assertThat(light)
        .extracting(Row::numbers)
        .containsExactly(rows.get(0).numbers(), rows.get(1).numbers());
  }

  @Test
  void aLightRowHasNoTensorAndNoFile() {
    assertThat(row(Field.Type.TENSOR, 0).light().values())
        .extracting(Value::name)
        .containsExactly("caption", "words", "tags", "no-tags", "scores", "no-scores");
  }

  @Test
  void aBeamRowKeepsEachType() {
    Row row = row(Field.Type.TENSOR, 0);
    BeamRows beam =
        new BeamRows(new RowSchema(Field.Type.TENSOR, VALUES.stream().map(Field::of).toList()));
    Row back = beam.fromBeam(beam.toBeam(row));
    assertThat(back.values())
        .map(Field::of)
        .isEqualTo(row.values().stream().map(Field::of).toList());
    assertThat(Cells.of(back)).isEqualTo(Cells.of(row));
  }
}
