package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.framemill.internal.encoding.Images;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs, from flags to rows. */
class JobTest {
  private static final String TINY = "synthetic:noise?height=8&width=8&frames=";

  @TempDir Path folder;

  private Written run(String name, Object input, Object... flags) throws IOException {
    Run.job(input, folder.resolve(name), flags).expect(0);
    return Written.at(folder.resolve(name)).verified();
  }

  @Test
  void theSamplesBecomeADataset() throws IOException {
    Path out = folder.resolve("out");
    Run.of("run", "--input", Run.SAMPLES, "--output", out, "--recipe", "vjepa2")
        .expect(0, "Plan: 3 videos, 3 clips, 3 rows, 6.9 MiB", "3 videos: 3 ok");
    RowHeader zoom = Written.at(out).verified().rows().get(2).header();
    assertThat(zoom.id()).isEqualTo("zoom.mp4#c0v0p0");
    assertThat(zoom.shape()).containsExactly(16, 224, 224, 3);
    assertThat(zoom.frameIndices()).startsWith(0, 4, 8).endsWith(63);
    assertThat(zoom.timestamps()[15]).isCloseTo(2.1, within(1e-9));
    assertThat(zoom.video().frames()).isEqualTo(150);
    assertThat(Written.at(out).ledger().get("zoom.mp4").maxGap()).isEqualTo(86);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vjepa2 clips=2 views=3 crop=56 random=true",
        "ming-v2 max_tokens=256",
        "sam3 size=48",
        "cogvideox frames=5 height=48 width=64 condition=image"
      })
  void stagedAndIsolatedRunsGiveTheRowsOfTheFusedOne(String recipe) throws IOException {
    Path videos =
        Written.manifest(
            folder,
            Run.SAMPLES.resolve("zoom.mp4"),
            Run.VIDEOS.resolve("special/turned-90.mp4"),
            Run.VIDEOS.resolve("damaged/noise-h264.mp4"));
    Object[] flags = {"--recipe=" + recipe, "--maxRecordMiB=1"};
    Written fused = run("fused", videos, flags, Run.MAY_FAIL);
    Written staged =
        run("staged", videos, flags, "--fuse=false", "--runner=DirectRunner", Run.MAY_FAIL);
    assertThat(fused.digest())
        .isNotEmpty()
        .isEqualTo(staged.digest())
        .isEqualTo(run("isolated", videos, flags, "--isolate", Run.MAY_FAIL).digest());
    assertThat(staged.statuses()).isEqualTo(fused.statuses());
  }

  @Test
  void aLargeClipIsCutIntoPartsThatJoinUp() throws IOException {
    List<Row> whole =
        run("whole", Run.SAMPLES.resolve("life.webm"), "--recipe=sam3 size=64").rows();
    List<Row> parts =
        run("parts", Run.SAMPLES.resolve("life.webm"), "--recipe=sam3 size=64", "--maxRecordMiB=1")
            .rows();
    assertThat(parts).extracting(row -> row.header().frames()).containsExactly(42, 42, 12);
    ByteBuffer joined = ByteBuffer.allocate(whole.get(0).pixels().length);
    parts.forEach(part -> joined.put(part.pixels()));
    assertThat(joined.array()).isEqualTo(whole.get(0).pixels());
  }

  @Test
  void bothFormatsAndAllEncodingsHoldTheSameRow() throws IOException {
    Files.write(folder.resolve("mask.bin"), new byte[] {(byte) 0xf0}, StandardOpenOption.CREATE);
    Files.write(folder.resolve("mask.bin"), new byte[200], StandardOpenOption.APPEND);
    Path videos =
        Written.manifest(
            folder,
            "{'video':'%s','label':7,'caption':'é','mask':'mask.bin','start':1,'end':2}"
                .formatted(Run.SAMPLES.resolve("zoom.mp4")));
    String recipe = "--recipe=cogvideox frames=3 height=16 width=24 condition=image";
    Row raw = run("raw", videos, recipe).rows().get(0);
    assertThat(raw.header().frameIndices()).containsExactly(30, 40, 50);
    assertThat(raw.tensors())
        .extracting(Tensor::name, Tensor::shape)
        .containsExactly(
            tuple("image", List.of(3, 16, 24)),
            tuple("mask", List.of(1, 3, 16, 24)),
            tuple("mask_latent", List.of(1, 1, 2, 3)));
    assertThat(raw.tensors().get(1).data()).startsWith(1, 1, 1, 1, 0);
    assertThat(run("tfrecord", videos, recipe, "--format=tfrecord").rows().get(0))
        .usingRecursiveComparison()
        .ignoringFields("header.timestamps", "header.modelTimestamps", "header.sampleFps")
        .isEqualTo(raw);
    byte[] last =
        TensorFormat.of(Map.of("layout", "TCHW"))
            .picture(raw.pixels(), 2, raw.header().size())
            .toBytes();
    for (String format : List.of("parquet", "tfrecord")) {
      assertThat(
              Images.decode(
                      run("png" + format, videos, recipe, "--format=" + format, "--encoding=png")
                          .rows()
                          .get(0)
                          .files()
                          .get(2))
                  .toBytes())
          .isEqualTo(last);
      assertThat(
              run("jpeg" + format, videos, recipe, "--format=" + format, "--encoding=jpeg")
                  .rows()
                  .get(0)
                  .files())
          .hasSize(3)
          .allMatch(image -> image[1] == (byte) 0xd8);
    }
  }

  @Test
  void everyBadVideoGetsItsReasonAndTheJobGoesOn() throws IOException {
    Files.writeString(folder.resolve("page.mp4"), "<html>");
    Path videos =
        Written.manifest(
            folder,
            "{'id':'ok','video':'<load-zero-video-9>','params':{'frames':2}}",
            "{'id':'failed missing','video':'nowhere.mp4'}",
            "{'id':'failed unreadable','video':'page.mp4'}",
            "{'id':'failed no-video','video':'"
                + Run.VIDEOS.resolve("special/cover-art.m4a")
                + "'}",
            "{'id':'failed damaged','video':'"
                + Run.VIDEOS.resolve("damaged/noise-h264.mp4")
                + "'}",
            "{'id':'skipped too-short','video':'" + TINY + "2','params':'clips=3'}",
            "{'id':'failed bad-params','video':'" + TINY + "9','params':'framez=3'}",
            "{'id':'failed bad-range','video':'" + TINY + "30','start':0.5,'end':2.1}",
            "{'id':'failed too-large','video':'synthetic:black?height=30000&width=30000'}",
            "{'id':'failed plugin-error','video':'trap://throw/0'}",
            "{'id':'failed io','video':'trap://io/-1'}");
    Path out = folder.resolve("out");
    Run.of("run", "--input=" + videos, "--output=" + out, Run.SMALL)
        .expect(
            1,
            "9 of 11 videos failed",
            "1 ok, 1 skipped, 9 failed",
            "nowhere.mp4",
            "did you mean 'frames'",
            "the decoder 'trap' threw");
    Written written = Written.at(out).verified();
    assertThat(written.statuses())
        .hasSize(11)
        .allSatisfy((id, status) -> assertThat(status).isEqualTo(id));
    assertThat(written.rows())
        .singleElement()
        .satisfies(row -> assertThat(row.pixels()).hasSize(2 * 28 * 28 * 3).containsOnly(0));
  }

  @Test
  void aPluginThatBreaksItsContractIsNamed() throws IOException {
    Written written =
        run(
            "out",
            Written.manifest(folder, TINY + 7, TINY + 8, TINY + 9, "trap://neighbour/0"),
            "--sampler=wild",
            Run.MAY_FAIL);
    assertThat(written.ledger().values().stream().map(line -> line.reason() + " " + line.message()))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .startsWith("plugin-error")
                    .contains("the sampler 'wild' asked for frame 7 of 7"),
            line ->
                assertThat(line)
                    .startsWith("plugin-error")
                    .contains("the sampler 'wild' threw java.lang.ArithmeticException"),
            line -> assertThat(line).isEqualTo("null null"),
            line ->
                assertThat(line)
                    .startsWith("plugin-error")
                    .contains("the decoder 'trap' gave frame 8 out of turn"));
  }

  @Test
  void theNextDecoderTakesOverInTheMiddleOfARead() throws IOException {
    Run.job(Run.SAMPLES, folder.resolve("out"), Run.SMALL, "--decoder=quitter,ffmpeg")
        .expect(0, "not by quitter (3), for instance: its memory ran out");
    assertThat(Written.at(folder.resolve("out")).digest())
        .isEqualTo(run("plain", Run.SAMPLES, Run.SMALL).digest());
    assertThat(Written.at(folder.resolve("out")).ledger().values())
        .extracting(LedgerLine::decoder, LedgerLine::fallback)
        .containsOnly(tuple("ffmpeg", "quitter: its memory ran out"));
  }

  @Test
  void withoutAGpuOnlyTheLedgerSaysSoAndNvdecAloneStops() throws IOException {
    assumeTrue(
        Run.of("doctor")
            .expect(0, "decoder   ffmpeg: ready", "av1")
            .out()
            .contains("nvdec: cannot run"),
        "this machine has a GPU");
    assertThat(Run.job(Run.SAMPLES, folder.resolve("auto"), Run.SMALL).expect(0).err())
        .doesNotContainIgnoringCase("nvidia")
        .doesNotContain("nvdec");
    assertThat(
            Run.job(Run.SAMPLES, folder.resolve("two"), Run.SMALL, "--decoder=nvdec,quitter,ffmpeg")
                .expect(0, "not by quitter (3)")
                .err())
        .doesNotContain("nvdec");
    assertThat(Written.at(folder.resolve("auto")).ledger().get("zoom.mp4").fallback())
        .startsWith("nvdec: ");
    Run.job(Run.SAMPLES, folder.resolve("gpu"), Run.SMALL, "--decoder=nvdec")
        .expect(1, "nvdec cannot run here");
    assertThat(folder.resolve("gpu")).doesNotExist();
  }

  @Test
  void aStuckVideoTimesOutInEitherStep() throws IOException {
    Path armed = Files.createFile(folder.resolve("armed"));
    Path videos =
        Written.manifest(folder, "trap://hang/-1" + armed, "trap://hang/0" + armed, TINY + 9);
    assertThat(
            run("out", videos, Run.SMALL, "--videoTimeoutSeconds=2", Run.MAY_FAIL)
                .statuses()
                .values())
        .containsExactlyInAnyOrder("failed timeout", "failed timeout", "ok");
    Files.delete(armed);
    assertThat(run("out", videos, Run.SMALL).statuses().values()).containsOnly("ok");
  }

  @Test
  void aJobWhoseFirstHundredVideosFailStopsThere() throws IOException {
    Path videos =
        Written.manifest(folder, IntStream.range(0, 300).mapToObj(n -> n + ".mp4").toArray());
    Run.of("run", "--input=" + videos, "--output=" + folder.resolve("out"), Run.SMALL)
        .expect(1, "the first 100 videos all failed", "--videoRoot");
    assertThat(Written.at(folder.resolve("out")).ledger()).hasSize(100);
  }

  @Test
  void theSeedDecidesRandomClips() throws IOException {
    String recipe = "--recipe=sakuga frames=2 jump=1 height=4 width=4";
    List<String> first = run("first", TINY + 5000, recipe).digest();
    assertThat(run("again", TINY + 5000, recipe).digest()).isEqualTo(first);
    assertThat(run("other", TINY + 5000, recipe, "--seed=1").digest()).isNotEqualTo(first);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--recipe=vjepa|did you mean 'vjepa2'",
        "--recipe=vjepa2 clip=3|did you mean 'clips'",
        "--recipe=vjepa2 step=2 fps=3|not both",
        "--resize=fixed height=4|width is required",
        "--tensor=mean=0.5|need dtype=float16",
        "--formt=parquet|did you mean '--format'",
        "--encoding=jpg|did you mean 'jpeg'",
        "--shardMiB=big|must be an integer",
        "--decoder=ffmepg|did you mean 'ffmpeg'",
        "--runner=FlnkRunner|did you mean 'FlinkRunner'",
        "--labelMap=nowhere.json|there is no file",
        "--sampler=uniform frames=2000000|make room",
        "clips=3|belongs to no flag"
      })
  void wrongUsageIsOneLineAndLeavesNothingBehind(String flag, String message) {
    String huge = "--resize=fixed height=400 width=400";
    Run run =
        Run.of(
                "run",
                "--input=" + Run.SAMPLES,
                "--output=" + folder.resolve("a/b"),
                "--recipe=vjepa2",
                huge,
                flag)
            .expect(2, message);
    assertThat(run.err().lines().filter(line -> !line.startsWith("Plan"))).hasSize(1);
    assertThat(folder).isEmptyDirectory();
  }
}
