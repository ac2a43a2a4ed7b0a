package io.framemill.internal.dataset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.framemill.internal.Reporter;
import io.framemill.internal.Sink;
import io.framemill.internal.beam.BeamReporter;
import io.framemill.internal.history.Outcome;
import io.framemill.internal.history.Sighting;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.sample.Estimate;
import io.framemill.internal.sample.NumberSet;
import io.framemill.internal.sample.Piece;
import io.framemill.internal.sample.Share;
import io.framemill.internal.shard.ParquetFormat;
import io.framemill.internal.shard.ShardFormat;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.tensor.Dtype;
import io.framemill.internal.tensor.Layout;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits to a shard that has one row of each of the videos a and b. */
class OldShardTest {
  private static final Reporter QUIET = new BeamReporter(Optional.empty());
  private static final ShardFormat FORMAT = new ParquetFormat();
  private static final String NAME = Dataset.shardName("0".repeat(21), 0, 0, FORMAT);
  private static final Share ALL = Share.whole(new Estimate("plan", "", 1, null, 1, 3, true, 1, 0));
  private static final DecodeReport ONE_ROW =
      new DecodeReport(
          NumberSet.first(1),
          Map.of(),
          List.of(),
          1,
          "test",
          null,
          List.of(),
          null,
          null,
          NumberSet.NONE,
          0,
          0);

  private Dataset dataset;
  private Path shard;

  @BeforeEach
  void writeBoth(@TempDir Path folder) throws IOException {
    dataset = new Dataset(Storage.DEFAULT, folder.toString());
    shard = Path.of(dataset.path(Dataset.Folder.DATA, NAME));
    new Turns(dataset, "1").take(1);
    write(
        "1",
        ShardWork.of(NAME, List.of(piece("a"), piece("b"))),
        (number, rows) -> decode(number == 0 ? "a" : "b", 1, rows));
    new Turns(dataset, "2").take(2);
  }

  private static VideoRequest video(String id, String caption) {
    return VideoRequest.whole(id, 1, "/" + id).with(null, caption, List.of());
  }

  private static Piece piece(String id) {
    return new Piece(video(id, "old"), Fingerprint.NONE, ALL);
  }

  private static ShardWork.Edit edit(String id, Outcome.Edit.Change change) {
    VideoRequest now = video(id, "new");
    return new ShardWork.Edit(
        now, new Outcome.Edit(Sighting.of("2", now, Fingerprint.NONE), NAME, ALL, change));
  }

  private static DecodeReport decode(String id, int level, Sink<Row> rows) throws IOException {
    Size size = new Size(1, 1);
    RowHeader header =
        new RowHeader(
            video(id, "old").metadata("/" + id, 1, 30, size),
            new RowPosition(0, 1, 0, 1, 0, 1),
            new int[1],
            new double[1],
            new double[1],
            0,
            size,
            Layout.THWC,
            Dtype.UINT8,
            RowSchema.RAW);
    rows.accept(new Row(header, header.framesOf(new byte[] {(byte) level, 0, 0}), List.of()));
    return ONE_ROW;
  }

  private void write(String run, ShardWork work, ShardWriter.RowSource source) {
    new ShardWriter(dataset, FORMAT, new RowSchema(Field.Type.TENSOR, List.of()), run, work, QUIET)
        .write(source);
  }

  private void apply(ShardWork.Edit... edits) {
    write(
        "2",
        new ShardWork(NAME, List.of(), List.of(edits)),
        (number, rows) -> fail("nothing is to be decoded"));
  }

  private void decodeAnew(String id, ShardWriter.RowSource source) {
    write(
        "2",
        new ShardWork(NAME, List.of(piece(id)), List.of(edit(id, Outcome.Edit.Change.FRAMES))),
        source);
  }

  /** Returns each row's video, caption and first byte. */
  private List<String> rows() throws IOException {
    List<String> rows = new ArrayList<>();
    for (FileInfo file : dataset.list(Dataset.Folder.DATA)) {
      dataset.read(
          file,
          true,
          row ->
              rows.add(
                  "%s %s %s"
                      .formatted(
                          row.header().video().videoId(),
                          row.header().video().caption(),
                          row.pixels()[0])));
    }
    return rows;
  }

  /** Returns the video, run and kind of each outcome in the one receipt, which has to hold. */
  private List<String> receipt() throws IOException {
    List<FileInfo> valid = CommittedFiles.in(dataset).records();
    assertThat(dataset.list(Dataset.Folder.RECEIPTS)).hasSize(1).isEqualTo(valid);
    return Storage.DEFAULT.read(valid.get(0), Receipt.class).outcomes().stream()
        .map(
            outcome ->
                outcome.videoId() + " " + outcome.run() + " " + outcome.getClass().getSimpleName())
        .toList();
  }

  @Test
  void newTextKeepsTheFramesAndChangesNothingTheSecondTime() throws IOException {
    apply(edit("a", Outcome.Edit.Change.TEXT));
    byte[] once = Files.readAllBytes(shard);
    apply(edit("a", Outcome.Edit.Change.TEXT));
    assertThat(shard).hasBinaryContent(once);
    assertThat(rows()).containsExactly("a new 1", "b old 1");
    assertThat(receipt()).containsExactly("a 2 Decoded", "b 1 Decoded");
  }

  @Test
  void newFramesTakeThePlaceOfTheOldOnesOnceHoweverOftenTheyCome() throws IOException {
    for (int attempt = 0; attempt < 2; attempt++) {
      decodeAnew("b", (number, rows) -> decode("b", 2, rows));
      assertThat(rows()).containsExactly("b old 2", "a old 1");
      assertThat(receipt()).containsExactly("b 2 Decoded", "a 1 Decoded");
    }
  }

  @ParameterizedTest
  @CsvSource({"DAMAGED, true", "IO, true", "TOO_SHORT, false"})
  void aPieceThatFailsKeepsItsOldRowsUnlessItIsTooShort(Reason reason, boolean keeps)
      throws IOException {
    decodeAnew(
        "a",
        (number, rows) -> {
          decode("a", 2, rows);
          throw new VideoException(reason, "why");
        });
    assertThat(rows()).isEqualTo(keeps ? List.of("a old 1", "b old 1") : List.of("b old 1"));
    assertThat(receipt()).contains("a 2 Failed");
    assertThat(receipt().contains("a 1 Decoded")).isEqualTo(keeps);
  }

  @Test
  void aShardGoesWithItsLastRow() throws IOException {
    apply(edit("a", Outcome.Edit.Change.FRAMES), edit("b", Outcome.Edit.Change.FRAMES));
    assertThat(shard).doesNotExist();
    assertThat(receipt()).isEmpty();
  }

  @Test
  void aReceiptWhoseNameHasNoCountsOfItemsIsFound() throws IOException {
    Path receipt = Path.of(dataset.list(Dataset.Folder.RECEIPTS).get(0).location());
    Files.move(receipt, Path.of(receipt.toString().replace(".v2a2.json", ".json")));
    assertThat(receipt).doesNotExist();
    apply(edit("a", Outcome.Edit.Change.FRAMES));
    assertThat(receipt()).containsExactly("b 1 Decoded");
  }

  @Test
  void aDamagedShardIsLeftAsItIs() throws IOException {
    byte[] damaged =
        new String(Files.readAllBytes(shard), ISO_8859_1)
            .replace("old", "odd")
            .getBytes(ISO_8859_1);
    Files.write(shard, damaged);
    assertThatThrownBy(() -> apply(edit("a", Outcome.Edit.Change.TEXT)))
        .hasMessageContaining("matches no receipt");
    assertThat(shard).hasBinaryContent(damaged);
  }
}
