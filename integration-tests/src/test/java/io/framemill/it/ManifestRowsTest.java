package io.framemill.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.Clips;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a row's range, text and id come to in a whole job. */
class ManifestRowsTest {
  private static final String TINY = "synthetic:black?height=8&width=8&frames=";

  @TempDir Path folder;

  @Test
  void theCostOfRepeatedWorkIsToldWithTheFlagThatSparesIt() throws IOException {
    String row = "{'id':'%s','video':'" + Run.SAMPLES.resolve("zoom.mp4") + "','start':%s}";
    Path videos =
        Written.manifest(
            folder,
            row.formatted("a", 0),
            row.formatted("b", 0),
            row.formatted("c", 0),
            row.formatted("d", 1));
    Object[] dryRun = {"run", "--input=" + videos, "--dryRun"};
    Run.of(dryRun, "--recipe=vjepa2")
        .expect(0, "2 videos with another id, which costs 4.6 MiB. --columns=id= stores them once");
    assertThat(
            Run.of(dryRun, "--recipe=vjepa2", "--columns=id=").expect(0, "2 rows, 4.6 MiB").err())
        .doesNotContain("Warning");
    assertThat(Run.of(dryRun, "--recipe=vjepa2 frames=2 random=true").expect(0).err())
        .doesNotContain("Warning");
  }

  @Test
  void aNameIsTriedWithEachExtensionInEveryRun() throws IOException {
    Path videos = Written.manifest(folder, "a", "b.avi", "synthetic:black?frames=4");
    Path out = folder.resolve("out");
    Object[] flags = {Run.SMALL, "--videoExtensions=.mp4, mkv"};
    Run.job(videos, out, flags, Run.MAY_FAIL).expect(0, "nor one that ends in .mp4, .mkv");
    Files.copy(Run.SAMPLES.resolve("zoom.mp4"), folder.resolve("a.mkv"));
    Files.copy(Run.SAMPLES.resolve("zoom.mp4"), folder.resolve("b.mp4"));
    Run.job(videos, out, flags).expect(0, "3 videos: 3 ok");
    assertThat(Written.at(out).ledger().get("a").source()).isEqualTo(folder + "/a.mkv");
    Run.job(videos, out, flags, "--isolate").expect(0, "3 videos already written");
  }

  @Test
  void episodesOfAMatroskaFileGetTheirOwnFrames() throws IOException {
    Path video = Run.VIDEOS.resolve("special/30-a-second.mkv");
    Object[] episodes =
        IntStream.range(0, 6)
            .mapToObj(
                n ->
                    "{'id':'e%s','video':'%s','start':%s,'end':%s}"
                        .formatted(n, video, n / 3.0, (n + 1) / 3.0))
            .toArray();
    Run.job(Written.manifest(folder, episodes), folder.resolve("out"), "--sampler=fps rate=30")
        .expect(0);

    assertThat(Written.at(folder.resolve("out")).rows())
        .extracting(row -> row.header().frameIndices())
        .containsExactlyElementsOf(
            IntStream.range(0, 6)
                .mapToObj(n -> IntStream.range(10 * n, 10 * n + 10).toArray())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "tfrecord"})
  void thePlanCountsTheTextThatEachRowRepeats(String format) throws IOException {
    Path videos =
        Written.manifest(
            folder, "{'video':'" + TINY + "40','caption':'" + "слово ".repeat(30_000) + "'}");
    Run run =
        Run.job(
                videos,
                folder.resolve("out"),
                "--sampler=vjepa2-dense frames=4 step=1",
                "--format=" + format)
            .expect(0);

    Matcher planned = Pattern.compile("Plan: .* ([\\d.]+) MiB").matcher(run.err());
    assertThat(planned.find()).isTrue();
    long written =
        Written.at(folder.resolve("out")).shards().stream().mapToLong(FileInfo::size).sum();
    assertThat(Double.parseDouble(planned.group(1)) * (1 << 20) / written).isBetween(0.95, 1.05);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ab", "\\u044f"})
  void aHugeCaptionFailsOnlyItsOwnVideo(String twoBytes) throws IOException {
    Path videos =
        Written.manifest(
            folder,
            "{'id':'huge','video':'" + TINY + "9','caption':'" + twoBytes.repeat(7_500_000) + "'}",
            TINY + 9);
    // Not Run.job, under which the runner copies each element many times over.
    Run.of(
            "run",
            "--input=" + videos,
            "--output=" + folder.resolve("out"),
            Run.SMALL,
            "--maxFailedFraction=1")
        .expect(0, "caption and annotations come to 28.6 MiB");
    assertThat(Written.at(folder.resolve("out")).verified().statuses())
        .isEqualTo(Map.of("huge", "failed too-large", TINY + 9, "ok"));
  }

  @Test
  void givenItsIdOneVideoDrawsTheFramesThatAJobDoes() throws Exception {
    Path video =
        Files.copy(
            Run.SAMPLES.resolve("zoom.mp4"),
            Files.createDirectories(folder.resolve("in/sub")).resolve("a.mp4"));
    String recipe = "--recipe=vjepa2 frames=4 crop=28 random=true";
    Run.job(folder.resolve("in"), folder.resolve("out"), recipe).expect(0);
    int[] frames = Written.at(folder.resolve("out")).rows().get(0).header().frameIndices();

    assertThat(Clips.read(video.toString(), recipe).get(0).frameIndices()).isNotEqualTo(frames);
    assertThat(Clips.read(video.toString(), recipe, "--id=sub/a.mp4").get(0).frameIndices())
        .isEqualTo(frames);
    Run.of("probe", video, recipe, "--id", "sub/a.mp4")
        .expect(
            0,
            "id         sub/a.mp4",
            "frames " + Arrays.stream(frames).mapToObj(String::valueOf).collect(joining(" ")));
  }
}
