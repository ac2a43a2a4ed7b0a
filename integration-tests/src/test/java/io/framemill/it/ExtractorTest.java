package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.internal.row.Cells;
import io.framemill.internal.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A plugin's values, in whole jobs. */
class ExtractorTest {
  private static final Object[] FLAGS = {
    "--recipe=vjepa2 frames=12 crop=182 clips=2 views=2",
    "--maxRecordMiB=1",
    "--sidecars",
    "--measure=everything, everything name=seen frames=stored"
  };

  @TempDir Path folder;
  private Path in;

  @BeforeEach
  void setUp() throws Exception {
    in = Files.createDirectory(folder.resolve("in"));
    for (String name : List.of("a.mp4", "b.mp4", "c.mp4")) {
      Reels.write(in.resolve(name), "moving:60 moving:60");
    }
  }

  private Written run(String name, Object... flags) throws IOException {
    Run.job(in, folder.resolve(name), FLAGS, flags).expect(0, "3 ok");
    return Written.at(folder.resolve(name)).verified();
  }

  private static List<JsonNode> cells(Written written) throws IOException {
    return written.rows().stream().<JsonNode>map(Cells::of).toList();
  }

  @Test
  void isOpenedOnceForAllShardsAndGivesTheSameHoweverAJobRuns() throws Exception {
    Written fused = Written.at(folder.resolve("fused"));
    Run job =
        Run.process(
                Run.command(
                    "run",
                    "--input=" + in,
                    "--output=" + folder.resolve("fused"),
                    FLAGS,
                    "--plugins=" + Traps.jar(folder.resolve("traps.jar"))))
            .expect(0);
    assertThat(fused.shards()).hasSizeGreaterThan(2);
    assertThat(job.err().lines().filter(line -> line.matches("(opened|closed) .*")))
        .containsExactlyInAnyOrder("opened first", "opened seen", "closed first", "closed seen");

    List<Row> view = fused.rows().subList(0, 2);
    assertThat(view).extracting(row -> row.tensors().size()).containsExactly(2, 0);
    assertThat(view.get(1).numbers())
        .containsEntry("seen", (double) (view.get(0).pixels()[0] & 0xff));
    assertThat(Cells.of(view.get(1)).get("seen_all")).hasSize(12);
    assertThat(cells(run("staged", "--fuse=false", "--isolate"))).isEqualTo(cells(fused));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "tfrecord", "webdataset"})
  void valuesOutlastNewTextAndDoNotStandInTheWayOfAnExport(String format) throws IOException {
    Object[] flags = {"--format=" + format, "--encoding=mp4", "--keep=first>=0"};
    run("out", flags);
    Files.writeString(in.resolve("a.txt"), "waves");
    assertThat(cells(run("out", flags, "--refresh"))).isEqualTo(cells(run("new", flags)));
    Run.of("export", folder.resolve("out"), folder.resolve("clips")).expect(0, "12 clips");
    assertThat(new Exported(folder.resolve("clips")).lines())
        .allMatch(line -> line.get("first_texts").size() == 2);
    Run.of("inspect", folder.resolve("out")).expect(0, "Measure seen: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "everything | first_text>0 | --keep cannot use first_text",
        "everything, everything frames=stored | first>0 | gives first twice",
        "motion | first>0 | name that extractor in --measure",
        "everything name=a.b | motion>0 | a field's name is letters"
      })
  void fieldsThatDoNotFitAreRefusedBeforeAnyWork(String measure, String keep, String phrase) {
    Run.job(in, folder.resolve("out"), Run.SMALL, "--measure=" + measure, "--keep=" + keep)
        .expect(2, phrase);
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
