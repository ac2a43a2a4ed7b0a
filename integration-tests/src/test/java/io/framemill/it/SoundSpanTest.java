package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.ClipTensor;
import io.framemill.internal.row.Row;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which sound each clip gets, in every format and encoding. */
class SoundSpanTest extends SoundJobs {
  @ParameterizedTest
  @CsvSource({
    "parquet, raw",
    "tfrecord, jpeg",
    "webdataset, png",
    "parquet, mp4",
    "tfrecord, mp4",
    "webdataset, mp4"
  })
  void eachClipHasItsOwnStretchInTheDatasetAndInAnExport(String format, String encoding)
      throws Exception {
    Written written =
        run(
            AUDIO.resolve("aac.mkv"),
            CLIPS,
            "--audio",
            "--format=" + format,
            "--encoding=" + encoding);
    List<Row> rows = written.rows();
    List<Path> exported = export(written);
    assertThat(rows).hasSize(9).hasSameSizeAs(exported);
    for (int clip = 0; clip < rows.size(); clip++) {
      assertThat(rows.get(clip).tensors())
          .extracting(tensor -> tensor.name() + tensor.dtype() + tensor.layout() + tensor.shape())
          .isEqualTo(encoding.equals("mp4") ? List.of() : List.of("audiofloat32CT[1, 32000]"));
      assertSweep(samples(written, rows.subList(clip, clip + 1)), 16_000, 2 * clip, 2);
      assertSweep(samples(readBack(exported.get(clip)).audio().orElseThrow()), 16_000, 2 * clip, 2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "shots detector=none frames=5 fps=3 per_shot=2, 1, 2.6666667, 1.6666667",
    "fps rate=0.4, 0, 1, 7.5",
    "wan frames=9 fps=4, 0, 1, 2.25",
    "qwen-omni, 0, 1, 7",
    "uniform frames=3, 0, 1, 7",
    "'indices at=30,12,20', 0, 2.2, 1.9",
    "first-frame, 0, 1, 0.1"
  })
  void aSpanFollowsTheTicksOrElseTheFrames(String sampler, int clip, double start, double seconds)
      throws Exception {
    Path ranged =
        Written.manifest(folder, "{'video':'" + AUDIO.resolve("flac.mkv") + "','start':1,'end':8}");
    Row row = run(ranged, "--sampler=" + sampler, TINY, "--audio=rate=6000").rows().get(clip);
    assertSweep(samples(row.tensors().get(0)), 6000, start, seconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"raw", "mp4"})
  void aLongSpanIsCutIntoPartsHoweverAJobRuns(String encoding) throws Exception {
    Path video = AUDIO.resolve("flac.mkv");
    Object[] flags = {
      "--sampler=uniform frames=12",
      "--resize=vjepa2 crop=16 views=2",
      "--audio=rate=48000",
      "--encoding=" + encoding,
      "--maxRecordMiB=1",
      "--measure=loudness"
    };
    Written fused = run(video, flags);
    List<Row> view =
        fused.rows().stream().filter(row -> row.header().position().view() == 1).toList();
    assertThat(view).hasSize(4).allMatch(row -> row.bytes() < 1 << 20);
    assertSweep(samples(fused, view), 48_000, 0, 18);
    assertSweep(
        Arrays.copyOf(samples(readBack(export(fused).get(0)).audio().orElseThrow()), 18 * 16_000),
        16_000,
        0,
        18);
    Written staged = run(video, flags, "--fuse=false", "--isolate");
    assertThat(staged.digest()).isEqualTo(fused.digest());
    assertThat(staged.contents()).isEqualTo(fused.contents());
  }

  @Test
  void anMp4KeepsTheTimesOfFramesThatComeUnevenly() throws Exception {
    Path video = AUDIO.resolve("uneven.mkv");
    for (String encoding : List.of("raw", "mp4")) {
      ClipTensor clip =
          readBack(
              export(run(video, "--sampler=all", TINY, "--audio", "--encoding=" + encoding))
                  .get(0));
      assertThat(clip.timestamps()).containsExactly(readBack(video).timestamps(), within(1e-3));
      assertSweep(samples(clip.audio().orElseThrow()), 16_000, 0, 3);
    }
  }

  /** That video shows ten frames in its first second, none in the next 1.5, and then five. */
  @ParameterizedTest
  @CsvSource({
    "wan frames=5 fps=4, 2.6, 0 0.2 0.5 0.8 2.5",
    "qwen-omni nframes=4, 3, 0 0.3 0.7 2.6",
    "'indices at=0,9,14', 3, 0 0.9 2.9",
    "shots detector=none frames=4 fps=2, 2, 0 0.5 1 1.5",
  })
  void framesThatMissTheirTicksStillMeetTheirSound(String sampler, double seconds, String shownAt)
      throws Exception {
    Written written =
        run(AUDIO.resolve("uneven.mkv"), "--sampler=" + sampler, TINY, "--audio", "--encoding=mp4");
    assertSweep(samples(written, written.rows()), 16_000, 0, seconds);
    assertThat(readBack(export(written).get(0)).timestamps())
        .containsExactly(
            Stream.of(shownAt.split(" ")).mapToDouble(Double::valueOf).toArray(), within(1e-3));
  }

  @Test
  void aLongStillDoesNotMakeEachFrameARow() throws Exception {
    Object[] flags = {"--sampler=all", TINY, "--audio=rate=96000 channels=2", "--maxRecordMiB=1"};
    Written written = run(AUDIO.resolve("uneven.mkv"), flags);
    assertThat(written.rows()).hasSizeBetween(2, 3);
    assertSweep(samples(written, written.rows()), 96_000, 0, 3);
  }

  @Test
  void aStillDoesNotCarryARangesSoundPastItsEnd() throws Exception {
    String row = "{'video':'" + AUDIO.resolve("uneven.mkv") + "','id':'%s','start':%s,'end':%s}";
    Written written =
        run(
            Written.manifest(folder, row.formatted("a", 0.5, 1.5), row.formatted("b", 1.5, 3)),
            "--sampler=all",
            TINY,
            "--audio");
    assertSweep(samples(written, written.rows().subList(0, 1)), 16_000, 0.5, 1);
    assertThat(written.ledger().get("b").warnings())
        .singleElement()
        .asString()
        .contains("so its sound starts that late");
  }
}
