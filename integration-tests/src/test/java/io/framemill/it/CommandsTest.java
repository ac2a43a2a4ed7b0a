package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.dataset.CommittedFiles;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.ShardLine;
import io.framemill.scores.DatasetScores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that show things. */
class CommandsTest {
  @TempDir Path folder;

  @Test
  void probeShowsAVideoAndWhatARecipeTakesOfIt() {
    Run.of("probe", Run.SAMPLES.resolve("three-shots.mkv"), "--sampler=scenes frames=2")
        .expect(
            0,
            "125, of which",
            "270x480",
            "25.000 measured",
            "frames 0 49",
            "frames 50 74",
            "frames 75 124");
    Run.of("probe", Run.SAMPLES.resolve("zoom.mp4"), "--recipe=ming-v1")
        .expect(0, "uint8 TCHW 10x3x256x480");
    Run.of("probe", Run.VIDEOS.resolve("special/hdr.mp4")).expect(0, "warning    HDR");
    Run.of("probe", folder.resolve("no.mp4")).expect(1, "missing: " + folder);
  }

  @Test
  void aDryRunPricesTheJobAndWritesNothing() {
    Run.job(Run.SAMPLES, folder.resolve("out"), "--recipe=sakuga frames=70", "--dryRun")
        .expect(0, "Plan: 2 videos, 2 clips, 2 rows, 66.6 MiB; left out: 1 too-short");
    Run.of("run", "--input=" + Run.SAMPLES, Run.SMALL, "--dryRun", "--limit=1")
        .expect(0, "Plan: 1 video,");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--tensor=dtype=float16 mean=0.5 std=0.5", "--format=tfrecord", "--encoding=jpeg"})
  void inspectShowsClipsAndKeepsCaptionsAsText(String flag) throws IOException {
    Path videos =
        Written.manifest(
            folder,
            "{'video':'%s','caption':'<script>100%%s</script>'}"
                .formatted(Run.SAMPLES.resolve("zoom.mp4")),
            "<b>.mp4");
    Run.job(videos, folder.resolve("out"), Run.SMALL, flag, Run.MAY_FAIL).expect(0);
    Run.of("inspect", folder.resolve("out"), "--html=" + folder.resolve("page.html"))
        .expect(0, "1 ok, 1 failed", "THWC 4x28x28x3", "median 5.0 s");
    String page = Files.readString(folder.resolve("page.html"));
    assertThat(page)
        .contains("&lt;script&gt;100%s", "&lt;b&gt;.mp4", "<rect x='0' y='.25' width='16'")
        .doesNotContain("<script", "://");
    assertThat(page.split("data:image/jpeg")).hasSize(5);
  }

  @Test
  void scoresJoinToRowsById() throws IOException {
    Path out = folder.resolve("out");
    Run.job(
            Written.manifest(folder, "{'id':'v','video':'synthetic:black?frames=6'}"),
            out,
            "--recipe=vjepa2 frames=2 step=1 clips=2 crop=4")
        .expect(0);
    Path logits =
        Files.writeString(
            folder.resolve("logits.csv"), "id,logit_0,logit_1\nv#c1v0p0,1000,0\nv#c0v0p0,3,3\n");
    Path scores =
        Files.writeString(
            folder.resolve("scores.jsonl"),
            "{\"id\":\"v#c0v0p0\",\"score\":1}\n{\"id\":\"v#c1v0p0\",\"score\":5}");
    Run.of("scores", out, "--scores=" + logits)
        .expect(0, "{\"video_id\":\"v\",\"probabilities\":[0.75,0.25]}");
    Run.of("scores", out, "--scores=" + scores, "--output=" + folder.resolve("frames.jsonl"))
        .expect(0);
    assertThat(folder.resolve("frames.jsonl"))
        .hasContent("{\"video_id\":\"v\",\"frame_scores\":[1.0,1.0,1.0,5.0,5.0,5.0]}");
    assertThat(DatasetScores.read(out.toString(), logits.toString()).probabilities().get("v"))
        .containsExactly(0.75, 0.25);
    Run.of("scores", out, "--scores=" + Files.writeString(logits, "id,logits\nv#c0v0p0,\"[1,2]\""))
        .expect(2, "no line for the row 'v#c1v0p0'");
    Run.of("scores", out, "--scores=" + Files.writeString(logits, "id,score\nw,1"))
        .expect(2, "line 2: the dataset has no row 'w'");
  }

  /** Two videos of two views, each in two parts. The first has three manifest rows. */
  private Path inParts(Object... flags) throws IOException {
    String row = "{'id':'%s','video':'synthetic:black?frames=2&height=512&width=600'}";
    Path out = folder.resolve("out");
    Run.job(
            Written.manifest(
                folder,
                row.formatted("v"),
                row.formatted("v"),
                row.formatted("v"),
                row.formatted("w")),
            out,
            "--sampler=all",
            "--resize=vjepa2 crop=512 views=2",
            "--maxRecordMiB=1",
            flags)
        .expect(0);
    return out;
  }

  @Test
  void theLineOfAFirstPartScoresItsWholeViewUnlessOtherPartsHaveLines() throws IOException {
    Path out = inParts();
    Path file = folder.resolve("scores.csv");
    String views = "id,score\nv#c0v0p0,1\nv#c0v1p0,3\n";
    Run.of("scores", out, "--reduce=mean", "--scores=" + Files.writeString(file, views))
        .expect(0, "\"frame_scores\":[2.0,2.0]", "no scores for 1 video");
    Run.of("scores", out, "--scores=" + Files.writeString(file, views + "v#c0v0p1,5"))
        .expect(2, "no line for the row 'v#c0v1p1'");
    Run.of("scores", out, "--scores=" + Files.writeString(file, "id,score\nv#c0v1p0,3"))
        .expect(2, "no line for the row 'v#c0v0p0'");
  }

  @Test
  void theListOfShardsCountsItemsAndVerifyChecksThem() throws IOException {
    Path out = inParts();
    Dataset dataset = Written.at(out).verified().dataset();
    List<ShardLine.Items> items =
        CommittedFiles.in(dataset).shards().stream().map(ShardLine::items).toList();
    assertThat(items.stream().mapToLong(ShardLine.Items::view).sum()).isEqualTo(4);
    assertThat(items.stream().mapToLong(ShardLine.Items::annotation).sum()).isEqualTo(8);

    Path list = out.resolve("shards.jsonl");
    Files.writeString(list, Files.readString(list).replace("\"view\":", "\"view\":1"));
    Run.of("verify", out).expect(1, "other items than shards.jsonl says");
    Run.of("verify", inParts("--retryFailed")).expect(0);
  }

  @Test
  void scoresAreHeldAgainstLabels() throws IOException {
    String row = "{'id':'%s','label':%s,'video':'synthetic:black?frames=1&height=2&width=2'}";
    Path videos =
        Written.manifest(
            folder,
            row.formatted("first", 6),
            row.formatted("fifth", 2),
            row.formatted("sixth", 1),
            row.formatted("bare", null));
    Path classes = Files.writeString(folder.resolve("classes.txt"), "1 a\n2 b\n3 c\n4 d\n5 e\n6 f");
    String lines = "id,logits\nfirst#c0v0p0,@\nfifth#c0v0p0,@\nsixth#c0v0p0,@\nbare#c0v0p0,@";
    String six =
        "--scores="
            + Files.writeString(folder.resolve("six.csv"), lines.replace("@", "0 1 2 3 4 5"));
    String seven =
        "--scores="
            + Files.writeString(folder.resolve("seven.csv"), lines.replace("@", "0 9 9 3 4 5 1"));

    Path mapped = folder.resolve("mapped");
    Run.job(videos, mapped, "--sampler=all", "--labelMap=" + classes).expect(0);
    Run.of("scores", mapped, six)
        .expect(
            0,
            "\"fifth\",\"label\":\"2\",\"label_index\":2,\"prediction\":6,\"predicted_label\":\"f\"",
            "Accuracy on 3 labelled videos: top-1 33.33%, top-5 66.67%");

    Run.of("scores", mapped, seven).expect(0, "not as many as the 6 classes");

    Path plain = folder.resolve("plain");
    Run.job(videos, plain, "--sampler=all").expect(0);
    Run.of("scores", plain, seven)
        .expect(0, "\"prediction\":1,\"prob", "top-1 33.33%, top-5 66.67%");
    assertThat(Run.of("scores", plain, six).expect(0, "no accuracy, since 'first'").err())
        .doesNotContain("top-1");
  }

  @Test
  void helpFitsAScreenAndStartsWithExamples() {
    assertThat(Run.of("--help").expect(0).out().lines())
        .hasSizeLessThan(24)
        .startsWith("Examples:");
    Run.of("run", "--help").expect(0, "--maxFailedFraction=X");
    Run.of("run", "--input=in", "--help=true").expect(0, "--maxFailedFraction=X");
    Run.of("annotate", "--help=DirectOptions").expect(0, "--captioner=SPEC");
    Run.of("run", "--help=false").expect(2, "--input=PATH is required");
    Run.of("--version").expect(0, "framemill " + System.getProperty("framemill.version"));
    Run.of("probe").expect(2, "see 'framemill probe --help'");
    Run.of("inspct").expect(2, "did you mean 'inspect'");
    Run.of("plugins", "uniform").expect(0, "frames=16", "an integer from 1", "framemill-plugins");
  }

  @ParameterizedTest
  @CsvSource({
    "run, --input=PATH",
    "plugins, --plugins=JARS",
    "probe, --id=ID",
    "inspect, --html=FILE",
    "verify, DATASET",
    "export, --mp4Quantizer=N",
    "scores, --reduce=NAME",
    "doctor, --decoder=NAME"
  })
  void eachCommandHasItsOwnHelp(String command, String phrase) {
    String help = Run.of(command, "--help").expect(0, "framemill " + command, phrase).out();
    assertThat(Run.of("help", command).out()).isEqualTo(help).doesNotContain("Exit status");
  }

  @Test
  void doctorTimesAJobOnTwoDecodersAndComparesThem() {
    Path video = Run.SAMPLES.resolve("zoom.mp4");
    assertThat(Run.of("doctor", video, "--decoder=javacv", Run.SMALL).expect(0).out())
        .containsSubsequence(
            "speed     ffmpeg: ",
            "videos/s",
            "limited by: ",
            "served by: ffmpeg (",
            "speed     javacv: ",
            "served by: javacv (",
            "zoom.mp4: bytes match");
    Run.of("doctor", video, "--decoder=quitter,ffmpeg", Run.SMALL)
        .expect(0, "last fallback: quitter: its memory ran out");
    Run.of("doctor", Run.VIDEOS.resolve("special/cover-art.m4a"), "--decoder=javacv")
        .expect(0, "ffmpeg: not timed: ", "no video track", "not compared");
    Run.of("doctor", video, "--decoder=banana").expect(1, "There is no banana");
  }

  @Test
  void onlyACloseWordIsSuggested() {
    Run.of("inspect", "out", "--htm=a").expect(2, "did you mean '--html'");
    for (String words :
        List.of(
            "transcode",
            "inspect out --colour=red",
            "plugins banana",
            "probe a.mp4 --recipe=resnet",
            "run --input=. --dryRun --sampler=all --bananas=3")) {
      assertThat(Run.of((Object[]) words.split(" ")).expect(2, "there is no").err())
          .doesNotContain("did you mean");
    }
  }
}
