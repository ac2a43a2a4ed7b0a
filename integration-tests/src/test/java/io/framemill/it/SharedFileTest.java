package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.plan.JobSpec;
import io.framemill.internal.reader.ClipReader;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.video.Fingerprint;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that name the same file share one opening of it, and nothing else. */
class SharedFileTest {
  @TempDir Path folder;

  /** Ranges in any order, with rows that fail between them, must give what each row gives alone. */
  @Test
  void aReaderThatKeepsItsFileGivesTheRowsOfANewOne() throws Exception {
    JobSpec job =
        Run.spec(
            "--input=.",
            "--dryRun",
            "--sampler=uniform frames=3",
            "--resize=fixed height=16 width=16");
    Random random = new Random(12);
    List<Path> files;
    try (Stream<Path> all = Files.walk(Run.VIDEOS, 2)) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    int compared = 0;
    try (ClipReader kept = new ClipReader(job.settings(), false)) {
      for (Path file : files) {
        for (int row = 0; row < 4; row++) {
          double start = random.nextInt(15) / 10.0;
          VideoRequest request =
              new VideoRequest(
                  "v",
                  1,
                  1,
                  VideoLocation.of(file.toString()),
                  start,
                  start + 0.4,
                  "",
                  null,
                  null,
                  null,
                  null,
                  null,
                  List.of(),
                  Set.of());
          try (ClipReader fresh = new ClipReader(job.settings(), false)) {
            String expected = result(fresh, request);
            assertThat(result(kept, request)).as("%s from %s s", file, start).isEqualTo(expected);
            compared += expected.startsWith("[") ? 1 : 0;
          }
        }
      }
    }
    assertThat(compared).isGreaterThan(100);
  }

  private static String result(ClipReader reader, VideoRequest request) throws IOException {
    StringBuilder rows = new StringBuilder();
    try {
      DecodeReport report =
          reader.read(
              request,
              row ->
                  rows.append(Arrays.toString(row.header().frameIndices()))
                      .append(Arrays.hashCode(row.pixels())));
      return rows + " " + report.framesDecoded() + report.warnings();
    } catch (VideoException e) {
      return e.reason().toString();
    }
  }

  @Test
  void aRowThatHangsOrFailsDoesNotTakeItsNeighboursWithIt() throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    JobSpec job =
        Run.spec("--input=.", "--dryRun", "--sampler=first-frame", "--videoTimeoutSeconds=1");
    try (ClipReader reader = new ClipReader(job.settings(), false)) {
      for (Map.Entry<String, String> trap :
          Map.of("hang", "timeout", "damage", "damaged").entrySet()) {
        VideoLocation video = VideoLocation.of("trap://" + trap.getKey() + "/30" + armed);
        List<String> results = new ArrayList<>();
        for (double start : new double[] {0, 1, 2}) {
          results.add(
              result(
                      reader,
                      new VideoRequest(
                          "v", 1, 1, video, start, null, "", null, null, null, null, null,
                          List.of(), Set.of()))
                  .replaceAll("].*", "]"));
        }
        assertThat(results).containsExactly("[0]", trap.getValue(), "[60]");
      }
    } finally {
      Files.delete(armed);
    }
  }

  @Test
  void aFilesRangesStillSpreadOverShardsInTheirOrder() throws IOException {
    Object[] rows =
        IntStream.range(0, 40)
            .mapToObj(
                n ->
                    "{'id':'v%s','video':'%s','start':%s}"
                        .formatted(n, Run.SAMPLES.resolve("zoom.mp4"), n * 7 % 40 / 10.0))
            .toArray();
    Run.job(Written.manifest(folder, rows), folder.resolve("out"), Run.SMALL).expect(0, "40 ok");
    Written written = Written.at(folder.resolve("out")).verified();
    assertThat(written.shards()).hasSizeGreaterThan(4);
    for (FileInfo shard : written.shards()) {
      List<Integer> starts = new ArrayList<>();
      written.dataset().read(shard, false, row -> starts.add(row.header().frameIndices()[0]));
      assertThat(starts).isSorted();
    }
  }

  @Test
  void aFileThatIsReplacedBetweenTwoRowsIsOpenedAgain() throws Exception {
    Path file = Files.copy(Run.SAMPLES.resolve("zoom.mp4"), folder.resolve("a"));
    VideoRequest request = VideoRequest.single(file.toString(), null);
    try (ClipReader reader =
        new ClipReader(
            Run.spec("--input=.", "--dryRun", "--sampler=uniform frames=2").settings(), false)) {
      assertThat(result(reader, request)).startsWith("[0, 149]");
      Files.write(file, Files.readAllBytes(Run.SAMPLES.resolve("three-shots.mkv")));
      assertThat(result(reader, request)).startsWith("[0, 124]");
    }
  }

  @ParameterizedTest
  @CsvSource({"throw, false", "hang, false", "throw, true"})
  void aFaultInClosingIsNotChargedToTheNextFile(String fault, boolean isolated) throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    JobSpec job =
        Run.spec("--input=.", "--dryRun", "--sampler=first-frame", "--videoTimeoutSeconds=2");
    try (ClipReader reader = new ClipReader(job.settings(), isolated)) {
      for (String video : List.of("trap://" + fault + "/-2" + armed, "trap://none/0")) {
        assertThat(result(reader, VideoRequest.single(video, null))).startsWith("[0]");
      }
      assertThat(armed).hasSize(1);
    } finally {
      Files.delete(armed);
    }
  }

  @ParameterizedTest
  @CsvSource({"hang, timeout, 2", "io, io, 19"})
  void aFileThatHangsOnOpeningIsWaitedForTwiceAndAQuickFaultIsTriedForEachRow(
      String fault, String reason, int tries) throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    JobSpec job =
        Run.spec("--input=.", "--dryRun", "--sampler=first-frame", "--videoTimeoutSeconds=1");
    try (ClipReader reader = new ClipReader(job.settings(), false)) {
      for (int row = 0; row < 10; row++) {
        assertThat(
                result(reader, VideoRequest.single("trap://" + fault + "/-1" + armed, "v" + row)))
            .isEqualTo(reason);
      }
      assertThat(armed).hasSize(tries);
      // A row that is written can still be told to be stale.
      assertThat(
              reader.fingerprint(
                  VideoRequest.single("trap://" + fault + "/-1" + armed, "v"),
                  Fingerprint.NONE,
                  false))
          .isNotEqualTo(Fingerprint.NONE);
      assertThat(result(reader, VideoRequest.single("trap://none/0", null))).startsWith("[0]");
    } finally {
      Files.delete(armed);
    }
  }

  @Test
  void theRowsOfSharedFilesAreAllWrittenWhenTheyFillSeveralGroups() throws IOException {
    Path big = Files.copy(Run.VIDEOS.resolve("sound/h264.mp4"), folder.resolve("a.mp4"));
    // A file's group follows from a hash of its path, so it takes many to be sure of both.
    for (int file = 0; file < 40; file++) {
      Files.copy(big, folder.resolve(file + ".mp4"));
    }
    Object[] rows =
        IntStream.range(0, 5200)
            .mapToObj(n -> "{'id':'v%s','video':'%s.mp4'}".formatted(n, n < 120 ? n % 40 : "a"))
            .toArray();
    Run.job(
            Written.manifest(folder, rows),
            folder.resolve("out"),
            "--sampler=first-frame",
            "--resize=fixed height=4 width=4")
        .expect(0, "5,200 rows", "5200 ok");
    assertThat(Written.at(folder.resolve("out")).verified().dataset().list(Dataset.Folder.PLANS))
        .hasSize(2);
  }
}
