package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.ClipTensor;
import io.framemill.Clips;
import io.framemill.ExtractClips;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound together with a job's other features. */
class SoundJobTest extends SoundJobs {
  @Test
  void anEditThatKeepsTheSizeOfUncompressedSoundIsSeen() throws Exception {
    Path video = Files.copy(AUDIO.resolve("pcm.avi"), folder.resolve("a.avi"));
    Files.write(video, new byte[200_000], StandardOpenOption.APPEND);
    Written written = run(video, CLIPS, "--audio");
    byte[] bytes = Files.readAllBytes(video);
    Files.setLastModifiedTime(video, FileTime.fromMillis(0));
    Run.job(video, written.dataset().root(), CLIPS, "--audio").expect(0);
    bytes[ISO_8859_1.decode(ByteBuffer.wrap(bytes)).toString().indexOf("01wb", 100_000) + 20] ^= 1;
    Files.write(video, bytes);
    Run.job(video, written.dataset().root(), CLIPS, "--audio").expect(1, "1 stale");
  }

  @Test
  void anMp4KeepsAllOfThreeChannels() throws Exception {
    Path clip =
        export(run(AUDIO.resolve("opus.mp4"), "--sampler=all", TINY, "--audio=channels=3")).get(0);
    assertSweep(samples(readBack(clip).audio().orElseThrow()), 16_000, 0, 3);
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
    Run.of("probe", AUDIO.resolve("opus.mp4"), "--decoder=javacv").expect(0, "sound      opus");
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
