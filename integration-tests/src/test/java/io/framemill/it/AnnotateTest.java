package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.columns.AddedColumn;
import io.framemill.internal.columns.ShardColumns;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.internal.row.Cells;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures that are added to a finished dataset. */
class AnnotateTest extends AnnotatedJobs {
  @ParameterizedTest
  @CsvSource({"parquet, raw", "tfrecord, jpeg", "webdataset, mp4", "parquet, png"})
  void needsNoSourceAndChangesNoShard(String format, String encoding) throws IOException {
    greys(1, 3, 9);
    run("--format=" + format, "--encoding=" + encoding).expect(0);
    Files.move(in, folder.resolve("away"));
    List<FileInfo> shards = written.shards();
    annotate("--measure=brightness,motion")
        .expect(0, "Plan: 3 clips in 3 shards", "motion: 3 of 3 clips");

    assertThat(written.verified().shards()).isEqualTo(shards);
    assertThat(written.column("brightness").values())
        .map(level -> Math.round((double) level / 20))
        .containsExactly(1L, 3L, 9L);
    Run.of("export", out, folder.resolve("clips"), "--keep=brightness>40")
        .expect(0, "Exported 2 clips", "Left out 1 clip failing brightness>40");
    assertThat(export("--keep=brightness>100 motion<1").lines())
        .singleElement()
        .matches(line -> line.at("/measures/brightness").asDouble() > 170);
    assertThat(export().captions()).hasSize(3);
  }

  @Test
  void givesEachViewInPartsWhatTheJobItselfWouldHave() throws Exception {
    Reels.write(in.resolve("a.mp4"), "moving:60 moving:60");
    Object[] flags = {"--recipe=vjepa2 frames=12 crop=182 clips=2 views=2", "--maxRecordMiB=1"};
    String measure = "--measure=everything frames=stored";
    Run.job(in, out, flags).expect(0);
    annotate(measure, "--isolate").expect(0, "first_files: 4 of 4 clips");
    Run.job(in, folder.resolve("at once"), flags, measure).expect(0);

    List<AddedColumn> columns = AddedColumn.of(written.verified().dataset());
    Map<String, JsonNode> rows = new TreeMap<>();
    for (ShardLine shard : written.dataset().shardList()) {
      ShardColumns added = ShardColumns.read(columns, shard);
      written
          .dataset()
          .read(
              written.dataset().intact(shard),
              true,
              row -> rows.put(row.header().id(), Cells.of(added.applyTo(row))));
    }
    assertThat(List.copyOf(rows.values()))
        .hasSize(8)
        .isEqualTo(Written.at(folder.resolve("at once")).rows().stream().map(Cells::of).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"raw", "mp4"})
  void hearsTheStoredSound(String encoding) throws IOException {
    Files.copy(SoundJobs.AUDIO.resolve("opus.mp4"), in.resolve("sweep.mp4"));
    greys(1);
    run("--audio", "--encoding=" + encoding).expect(0);
    annotate("--measure=loudness").expect(0);
    assertThat(written.column("loudness")).containsEntry("1.y4m", -100.0);
    assertThat((double) written.column("loudness").get("sweep.mp4"))
        .isCloseTo(20 * Math.log10(0.4 / Math.sqrt(2)), within(0.3));
  }

  @Test
  void doesOnlyWhatIsMissing() throws IOException {
    make(1, 2, 3);
    List<FileInfo> bare = files();
    annotate(BRIGHTNESS, "--dryRun").expect(0, "Plan: 3 clips", "nothing was written");
    assertThat(files()).isEqualTo(bare);

    annotate(BRIGHTNESS, "--limit=2").expect(0, "brightness: 2 of 2 clips");
    Run.of("export", out, folder.resolve("clips"), "--keep=brightness>0")
        .expect(0, "Left out 1 clip without a value for brightness");
    make(4);
    annotate(BRIGHTNESS)
        .expect(0, "Plan: 2 clips in 2 shards", "2 clips already tried", "4 of 4 clips");
    List<FileInfo> done = files();
    annotate(BRIGHTNESS).expect(0, "Plan: 0 clips", "4 of 4 clips");
    assertThat(files()).isEqualTo(done);
    annotate("--measure=motion", "--keep=brightness>50")
        .expect(0, "motion: 2 of 2 clips", "Left out 2 clips failing");
    annotate("--measure=borders", "--keep=brightness>70", "--limit=1")
        .expect(0, "borders: 1 of 1 clip");
  }

  @Test
  void aLimitMayEndWithinAShardOfTheFirstRelease() throws IOException {
    Written.copyOfRelease("parquet", out);
    annotate(BRIGHTNESS, "--limit=1").expect(0, "1 of 1 clip");
    annotate(BRIGHTNESS).expect(0, "1 clip already tried");
    assertThat(written.verified().column("brightness"))
        .hasSize(
            (int)
                written.rows().stream().filter(row -> row.header().position().part() == 0).count());
  }

  @Test
  void wrongUsageIsRefusedBeforeAnyWork() throws IOException {
    greys(1);
    run("--measure=motion").expect(0);
    List<FileInfo> before = files();
    annotate().expect(2, "--measure, --captioner, --duplicates or --from");
    annotate("--measure=motion", "--overwrite")
        .expect(2, "the name motion is taken", "have that value already");
    annotate("--measure=brightness,brightness").expect(2, "another column has it");
    annotate("--measure=everything name=caption").expect(2, "Framemill uses it itself");
    annotate("--measure=loudness").expect(2, "needs sound", "--audio");
    annotate(BRIGHTNESS, "--keep=motoin>1").expect(2, "did you mean 'motion'");
    annotate(BRIGHTNESS, "--limt=1").expect(2, "did you mean '--limit'");
    annotate(BRIGHTNESS, "--runner=DataflowRunner").expect(2, "gs:// or s3://");
    Run.of("export", out, folder.resolve("clips"), "--keep=motion>9")
        .expect(1, "no clip", "failing motion>9");
    assertThat(files()).isEqualTo(before);
    assertThat(folder.resolve("clips")).doesNotExist();

    written.dataset().write(written.dataset().complete().unfinished());
    annotate(BRIGHTNESS).expect(1, "is not complete");
  }

  @Test
  void aMeasureThatFailsCostsNoOther() throws IOException {
    make(1, 2);
    annotate("--measure=fickle,brightness")
        .expect(
            1, "fickle: 0 of 2 clips, 2 failed", "a bug", "brightness: 2 of 2", "--retryFailed");
    annotate("--measure=fickle", Run.MAY_FAIL).expect(0, "Plan: 0 clips");
    annotate("--measure=fickle", Run.MAY_FAIL, "--retryFailed").expect(0, "Plan: 2 clips");
    Run.of("inspect", out)
        .expect(
            0,
            "Column fickle: 0 of 2 clips, 2 failed; by --measure=fickle",
            "plugin-error",
            "Measure brightness: 20 to 40");
    assertThat(written.verified().column("fickle").values()).containsOnly("plugin-error");
  }

  @ParameterizedTest
  @CsvSource({"hang, timeout, --videoTimeoutSeconds=1", "halt, crashed, --isolate"})
  void aClipThatHangsOrKillsItsMeasureFailsAlone(String deed, String reason, String flag)
      throws IOException {
    make(IntStream.rangeClosed(1, 12).toArray());
    Path armed = Files.createFile(folder.resolve("armed"));
    Object[] flags = {"--measure=tripwire does=" + deed + " on=3 armed=" + armed, flag};
    annotate(flags).expect(0, "11 of 12 clips, 1 failed");
    assertThat(written.column("tripwire")).containsEntry("3.y4m", reason);
    Files.delete(armed);
    annotate(flags, "--retryFailed=" + deed.equals("halt")).expect(0, "Plan: 1 clip", "12 of 12");
  }

  @Test
  void damageIsNamedAndCostsOnlyItsFile() throws IOException {
    make(1, 2, 3);
    Path shard = Path.of(written.shards().get(0).location());
    byte[] intact = Files.readAllBytes(shard);
    Files.write(shard, flipped(intact, intact.length / 8));
    annotate(BRIGHTNESS).expect(1, "2 of 3 clips", shard + " is missing or damaged");
    Files.write(shard, intact);
    annotate(BRIGHTNESS).expect(0, "Plan: 1 clip");

    List<Path> files =
        AddedColumn.of(written.dataset()).get(0).files().stream()
            .map(file -> Path.of(file.location()))
            .toList();
    byte[] whole = Files.readAllBytes(files.get(0));
    Files.write(files.get(0), flipped(whole, new String(whole, ISO_8859_1).indexOf("y4m")));
    Files.copy(files.get(1), files.get(2), StandardCopyOption.REPLACE_EXISTING);
    Run.of("verify", out)
        .expect(1, files.get(0) + " is damaged", "which that shard lacks", "2 problems");
    annotate(BRIGHTNESS).expect(1, files.get(0) + " is damaged");
    Files.delete(files.get(0));
    Files.delete(files.get(2));
    annotate(BRIGHTNESS).expect(0, "Plan: 2 clips");
    assertThat(written.verified().column("brightness")).hasSize(3);
  }

  private static byte[] flipped(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at] ^= 1;
    return copy;
  }
}
