package io.framemill.it;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.ClipTensor;
import io.framemill.Clips;
import io.framemill.ExtractClips;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.row.Row;
import io.framemill.spi.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound in whole jobs, on videos whose sound is a known sweep. */
class SoundJobTest {
  private static final Path AUDIO = Run.VIDEOS.resolveSibling("audio");
  private static final Path MUTE = Run.VIDEOS.resolve("sound/h264.mp4");
  private static final String TINY = "--resize=fixed height=16 width=16";
  private static final Object[] CLIPS = {
    "--sampler=shots detector=none frames=6 fps=3 per_shot=all", TINY
  };

  @TempDir Path folder;

  private Written run(Object input, Object... flags) throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    Run.job(input, out, flags).expect(0);
    return Written.at(out).verified();
  }

  private static float[] samples(Tensor sound) {
    float[] samples = new float[sound.shape().get(1)];
    ByteBuffer.wrap(sound.data()).order(LITTLE_ENDIAN).asFloatBuffer().get(samples);
    return samples;
  }

  /** Returns the first channel of some rows, joined, in whatever encoding they are. */
  private static float[] samples(Written written, List<Row> rows) throws Exception {
    FloatBuffer all = FloatBuffer.allocate(1 << 21);
    for (Row row : rows) {
      FrameEncoding.of(row.header())
          .readSound(
              row,
              written.dataset().descriptor().orElseThrow().sound().orElseThrow(),
              stretch -> all.put(stretch.samples()[0]));
    }
    return Arrays.copyOf(all.array(), all.position());
  }

  private static void assertSweep(float[] samples, int rate, double start, double seconds) {
    assertThat(samples.length).isEqualTo(Math.round(seconds * rate));
    double error =
        IntStream.range(0, samples.length)
            .mapToDouble(
                at -> {
                  double time = (Math.round(start * rate) + at) / (double) rate;
                  return Math.pow(
                      samples[at] - 0.4 * Math.sin(2 * Math.PI * (200 * time + 40 * time * time)),
                      2);
                })
            .average()
            .orElseThrow();
    assertThat(error).as("the error from %s s on", start).isLessThan(0.08 / 50);
  }

  private List<Path> export(Written written) throws IOException {
    Path clips = Files.createTempDirectory(folder, "clips");
    Run.of("export", written.dataset().root(), clips).expect(0);
    try (Stream<Path> files = Files.list(clips)) {
      return files.filter(file -> file.toString().endsWith(".mp4")).sorted().toList();
    }
  }

  private static ClipTensor readBack(Path mp4) throws Exception {
    return Clips.read(mp4.toString(), "--sampler=all", TINY, "--audio").get(0);
  }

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

  @Test
  void aVideoWithoutSoundIsCountedOrSkipped() throws Exception {
    Path videos =
        Written.manifest(
            folder, MUTE, "synthetic:black?frames=60&height=8&width=8", AUDIO.resolve("late.mp4"));
    Run.job(videos, folder.resolve("all"), CLIPS, "--audio")
        .expect(0, "3 ok; 2 with warnings", "no sound was found in it");
    assertThat(Written.at(folder.resolve("all")).rows())
        .extracting(row -> row.tensors().size())
        .containsExactlyInAnyOrder(0, 0, 1);
    Run.of("export", folder.resolve("all"), folder.resolve("clips"))
        .expect(0, "the clips of 2 videos have no sound");
    assertThat(run(videos, CLIPS, "--audio=required=true").statuses().values())
        .containsExactlyInAnyOrder("ok", "skipped no-audio", "skipped no-audio");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--keep=loudness>-50", "--keep=loudness>-50 brightness>0"})
  void silentClipsAreDroppedWithoutAudio(String keep) throws Exception {
    Path videos = Written.manifest(folder, MUTE, AUDIO.resolve("ends-early.mkv"));
    Written written =
        run(
            videos,
            "--sampler=shots frames=10 detector=none per_shot=all",
            TINY,
            "--measure=loudness",
            keep);
    assertThat(written.statuses()).containsEntry(MUTE.toString(), "skipped dropped");
    assertThat(written.rows()).allMatch(row -> row.tensors().isEmpty());
    assertThat(written.rows().stream().mapToDouble(row -> row.numbers().get("loudness")).toArray())
        .containsExactly(new double[] {-10.97, -13.98}, within(0.1));
  }

  @Test
  void aDecoderThatReadsNoSoundGetsTheBuiltInOnesAndSoDoesAnArchive() throws Exception {
    Path video = AUDIO.resolve("late.mp4");
    Path zip = folder.resolve("videos.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      out.putNextEntry(new ZipEntry("late.mp4"));
      Files.copy(video, out);
    }
    byte[] expected = run(video, CLIPS, "--audio").rows().get(0).tensors().get(0).data();
    for (Written other :
        List.of(
            run(zip, CLIPS, "--audio"),
            run(video, CLIPS, "--audio", "--decoder=javacv"),
            run(video, CLIPS, "--audio", "--decoder=quitter,ffmpeg"))) {
      assertThat(other.rows().get(0).tensors().get(0).data()).isEqualTo(expected);
    }
  }

  @Test
  void damagedSoundFailsItsVideoAndARefreshKeepsTheOldRows() throws Exception {
    Path in = Files.createDirectory(folder.resolve("in"));
    byte[] bytes = Files.readAllBytes(AUDIO.resolve("index-first.mp4"));
    Path video = Files.write(in.resolve("a.mp4"), bytes);
    Object[] flags = {"--sampler=all", TINY, "--audio", Run.MAY_FAIL};
    Written written = run(in, flags);
    List<String> before = written.digest();
    Files.writeString(in.resolve("a.txt"), "a sweep");
    Run.job(in, written.dataset().root(), flags, "--sidecars", "--refresh")
        .expect(0, "new text for 1");
    assertThat(written.digest()).isEqualTo(before);

    Files.write(video, Arrays.copyOf(bytes, bytes.length - 300));
    Run.job(in, written.dataset().root(), flags, "--sidecars", "--refresh")
        .expect(1, "its sound is cut off at");
    assertThat(written.digest()).isEqualTo(before);
    assertThat(run(in, flags).statuses()).containsEntry("a.mp4", "failed truncated");
    assertThat(run(in, flags, "--onDamage=salvage").ledger().get("a.mp4").warnings())
        .anyMatch(warning -> warning.contains("is silent"));
    assertThat(run(in, flags, "--audio=false").statuses()).containsEntry("a.mp4", "ok");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--recipe=ltx2 frames=9 height=32 width=64 | --seed=0 | 2, 43200",
        "--recipe=ltx2 frames=9 height=32 width=64 | --audio=rate=8000 | 2, 7200",
        "--recipe=qwen-omni max_pixels=4000 min_pixels=1 | --audio | 1, 48000",
        "--recipe=qwen-omni max_pixels=4000 min_pixels=1 | --audio=false | "
      })
  void theFlagLiesOverARecipesSound(String recipe, String flag, String shape) throws Exception {
    ClipTensor clip = Clips.read(AUDIO.resolve("opus.mp4").toString(), recipe, flag).get(0);
    assertThat(clip.audio().map(sound -> sound.shape().toString()))
        .isEqualTo(Optional.ofNullable(shape).map(it -> "[" + it + "]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--audio=rate=16 | --audio: rate must be from 1000",
        "--audio=channel=2 | did you mean 'channels'",
        "--audio=16000 | --audio: expected key=value",
        "--audio=rate=20000 | cannot be stored in an MP4, which needs one of the rates",
        "--recipe=ltx2 frames=48 | such as 49",
        "--recipe=ltx2 height=624 | such as 608"
      })
  void whatDoesNotFitIsRefusedBeforeAnyWork(String flag, String phrase) {
    Run.job(AUDIO, folder.resolve("out"), "--sampler=all", "--encoding=mp4", flag)
        .expect(2, phrase);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void aDatasetKeepsItsSoundAndItsReportPlaysIt() throws Exception {
    Path video = AUDIO.resolve("late.mp4");
    Written written = run(video, CLIPS, "--audio", "--encoding=mp4");
    Run.job(video, written.dataset().root(), CLIPS, "--encoding=mp4")
        .expect(2, "--audio is 'rate=16000 channels=1 required=false' there");
    Run.of("inspect", written.dataset().root(), "--html=" + folder.resolve("page.html")).expect(0);
    assertThat(folder.resolve("page.html"))
        .content()
        .contains(
            "media-src data:",
            "data:video/mp4;base64,"
                + Base64.getEncoder()
                    .encodeToString(written.rows().get(0).files().get(0))
                    .replace("=", "&#61;"));
  }

  @Test
  void probeListsTheTracks() {
    Run.of("probe", "--audio", AUDIO.resolve("two-tracks.mp4"))
        .expect(
            0,
            "aac, 8000 Hz, 1 channel, 3.000 s, fra\n",
            "eng, the one that --audio takes",
            "audio from 0.000 s for 3.000 s: float32 CT 1x48000");
    Run.of("probe", MUTE).expect(0, "sound      none");
  }

  @Test
  void worksOnFlink() throws Exception {
    Path videos =
        Written.manifest(folder, MUTE, AUDIO.resolve("late.mp4"), AUDIO.resolve("joined.ts"));
    assertThat(
            run(
                    videos,
                    CLIPS,
                    "--audio",
                    "--runner=FlinkRunner",
                    "--flinkMaster=[local]",
                    "--parallelism=2")
                .digest())
        .isEqualTo(run(videos, CLIPS, "--audio").digest());
  }

  @Test
  void extractClipsCarriesItThroughItsCoder() throws Exception {
    Schema request = Schema.builder().addStringField("video").build();
    PCollection<ClipTensor> clips =
        Pipeline.create()
            .apply(Create.empty(request))
            .apply(ExtractClips.create().withSampler("all").withAudio(""))
            .clips();
    ClipTensor clip = readBack(AUDIO.resolve("opus.mp4"));
    assertSweep(
        samples(CoderUtils.clone(clips.getCoder(), clip).audio().orElseThrow()), 16_000, 0, 3);
  }
}
