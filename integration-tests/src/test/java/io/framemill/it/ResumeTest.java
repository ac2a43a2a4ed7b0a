package io.framemill.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.encoding.ImageEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.history.LedgerLine;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a second run does with a dataset. */
class ResumeTest {
  private static final String DENSE = "--recipe=vjepa2-dense frames=4 crop=28";

  @TempDir Path folder;
  private Path out;
  private Path armed;
  private Written written;

  @BeforeEach
  void setUp() throws IOException {
    out = folder.resolve("out");
    armed = Files.createFile(folder.resolve("armed"));
    written = Written.at(out);
    for (String name : List.of("a.mp4", "b.mp4")) {
      Files.copy(Run.VIDEOS.resolve("sound/h264.mp4"), folder.resolve(name));
    }
  }

  /** Changes a file's content, and leaves it as readable as it was. */
  private static void lengthen(Path file) throws IOException {
    Files.write(file, new byte[8], StandardOpenOption.APPEND);
  }

  private Run run(List<String> videos, Object... flags) throws IOException {
    return Run.job(Written.manifest(folder, videos.toArray()), out, DENSE, flags);
  }

  @Test
  void addsOnlyWhatIsMissingAndKeepsWhatIsNoLongerListed() throws IOException {
    run(List.of("a.mp4", "c.mp4"), Run.MAY_FAIL).expect(0);
    List<FileInfo> first = written.shards();
    Files.copy(folder.resolve("b.mp4"), folder.resolve("c.mp4"));
    run(List.of("b.mp4", "c.mp4"), "--shardMiB=1").expect(0);
    run(List.of("a.mp4", "b.mp4")).expect(0, "Plan: 0 videos", "2 videos already written");
    assertThat(written.verified().statuses())
        .isEqualTo(Map.of("a.mp4", "ok", "b.mp4", "ok", "c.mp4", "ok"));
    assertThat(written.shards()).containsAll(first);
    assertThat(written.rows()).hasSize(9);
  }

  @Test
  void retriesPassingFailuresUnaskedAndTheOthersOnRequest() throws IOException {
    List<String> videos =
        List.of(
            "{'id':'io','video':'trap://io/-1" + armed + "'}",
            "{'id':'damaged','video':'trap://damage/-1" + armed + "'}");
    run(videos, Run.MAY_FAIL).expect(0);
    Files.delete(armed);
    run(videos, "--maxFailedFraction=0.1").expect(1, "1 of 2 videos failed");
    assertThat(written.verified().statuses())
        .isEqualTo(Map.of("io", "ok", "damaged", "failed damaged"));
    run(videos.subList(0, 1), "--maxFailedFraction=0.1").expect(0);
    run(videos, "--retryFailed").expect(0);
    assertThat(written.verified().statuses().values()).containsOnly("ok");
  }

  @ParameterizedTest
  @ValueSource(strings = {"io", "damage"})
  void aLongVideoWithAFailedPieceIsPartialUntilThatPieceIsWritten(String trap) throws IOException {
    List<String> videos = List.of("{'id':'long','video':'trap://" + trap + "/69" + armed + "'}");
    run(videos, Run.MAY_FAIL).expect(0);
    assertThat(written.verified().ledger().get("long").status())
        .isEqualTo(LedgerLine.Status.PARTIAL);
    assertThat(written.rows()).hasSizeBetween(1, 7);
    Files.delete(armed);
    run(videos, Run.MAY_FAIL).expect(0);
    assertThat(written.verified().statuses().get("long"))
        .isEqualTo(trap.equals("io") ? "ok" : "partial damaged");
    run(videos, "--retryFailed").expect(0);
    assertThat(written.verified().rows())
        .extracting(row -> row.header().position().clip())
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void aChangedVideoIsStaleUntilItIsAsItWas() throws IOException {
    run(List.of("a.mp4", "b.mp4")).expect(0);
    List<String> rows = written.digest();
    lengthen(folder.resolve("a.mp4"));
    run(List.of("a.mp4", "{'video':'b.mp4','label':'new'}"))
        .expect(1, "2 videos changed", "--refresh");
    assertThat(written.verified().statuses().values()).containsOnly("stale");
    Files.copy(
        folder.resolve("b.mp4"), folder.resolve("a.mp4"), StandardCopyOption.REPLACE_EXISTING);
    run(List.of("a.mp4", "b.mp4")).expect(0);
    assertThat(written.verified().statuses().values()).containsOnly("ok");
    assertThat(written.digest()).isEqualTo(rows);
  }

  @Test
  void removingAStaleVideosShardMakesItAnew() throws IOException {
    run(List.of("a.mp4")).expect(0);
    lengthen(folder.resolve("a.mp4"));
    run(List.of("a.mp4")).expect(1);
    written.dataset().remove(Dataset.Folder.DATA, name -> true);
    run(List.of("a.mp4")).expect(0, "1 ok");
  }

  @Test
  void theRemovedRowsOfAPartialVideoAreMadeAgain() throws IOException {
    List<String> videos = List.of("trap://damage/69");
    run(videos, Run.MAY_FAIL).expect(0);
    run(videos, Run.MAY_FAIL).expect(0);
    List<String> rows = written.digest();
    written.dataset().remove(Dataset.Folder.DATA, name -> true);
    run(videos, Run.MAY_FAIL).expect(0, "1 partial");
    assertThat(written.verified().digest()).isEqualTo(rows);
  }

  @Test
  void otherSettingsAreRefusedAndOverwriteRemovesOnlyOurOwnFiles() throws IOException {
    run(List.of("a.mp4")).expect(0);
    run(List.of("a.mp4"), "--recipe=vjepa2-dense crop=28 step=04 frames=4")
        .expect(0, "already written");
    run(List.of("a.mp4"), Run.SMALL).expect(2, "--recipe is 'vjepa2-dense");
    run(List.of("a.mp4"), "--seed=5").expect(2, "--seed is '0' there, but '5' now");
    Path notes = Files.writeString(out.resolve("videos/notes.txt"), "mine");
    run(List.of("{'id':'x','video':'a.mp4'}", "{'id':'x','video':'b.mp4'}"), "--overwrite")
        .expect(2, "lines 1 and 2");
    assertThat(written.verified().ledger()).containsOnlyKeys("a.mp4");
    run(List.of("b.mp4"), "--format=tfrecord", "--overwrite").expect(0);
    assertThat(written.verified().ledger()).containsOnlyKeys("b.mp4");
    assertThat(notes).exists();
  }

  @Test
  void aBusyFolderIsRefused() throws IOException {
    try (Closeable lock = written.dataset().lock()) {
      run(List.of("a.mp4")).expect(2, "another run is writing");
    }
  }

  @Test
  void verifyNamesWhatIsWrongAndARunMakesALostShardAgain() throws IOException {
    run(List.of("a.mp4", "b.mp4")).expect(0);
    List<String> rows = written.digest();
    Run.of("verify", out).expect(0, "is sound");
    Path shard = Path.of(written.shards().get(0).location());
    Path twin = Files.copy(shard, out.resolve("data/twin.parquet"));
    Run.of("verify", out).expect(1, "twin.parquet: it is not in shards.jsonl", "stands twice");
    Files.delete(twin);
    try (FileChannel file = FileChannel.open(shard, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap("scratch".getBytes(UTF_8)), 5000);
    }
    Run.of("verify", out).expect(1, shard.getFileName() + ": its size or checksum");
    Files.delete(shard);
    Run.of("verify", out).expect(1, "it is missing", "should have 3 clips");
    run(List.of("a.mp4", "b.mp4")).expect(0);
    assertThat(written.verified().digest()).isEqualTo(rows);
  }

  @Test
  void aDatasetOfFormatVersionOneOpensAndGrows() throws IOException {
    for (String format : List.of("parquet", "tfrecord")) {
      Path copy = folder.resolve(format);
      Written.copyOfRelease(format, copy);
      List<String> rows = Written.at(copy).verified().digest();
      Path videos = Written.manifest(folder, "synthetic:noise?frames=9&height=4&width=6", "a.mp4");
      Run.job(videos, copy, "--recipe=vjepa2 frames=2 crop=4", "--format=" + format)
          .expect(0, "1 video already written");
      assertThat(Written.at(copy).verified().digest()).hasSize(2).containsAll(rows);
    }
  }

  @Test
  void aRunThatLearnsNothingLeavesThePlansAndTheLedgerAndStillJudges() throws IOException {
    List<String> videos =
        List.of("a.mp4", "b.mp4", "gone.mp4", "trap://damage/69", "synthetic:black?frames=0");
    run(videos, Run.MAY_FAIL).expect(0);
    lengthen(folder.resolve("b.mp4"));
    run(videos, Run.MAY_FAIL).expect(1, "1 video changed");
    Descriptor before = written.dataset().descriptor().orElseThrow();
    List<FileInfo> plans = written.dataset().list(Dataset.Folder.PLANS);
    List<FileInfo> ledger = written.dataset().list(Dataset.Folder.VIDEOS);

    List<String> reversed = new ArrayList<>(videos);
    Collections.reverse(reversed);
    String plan = run(reversed, Run.MAY_FAIL).expect(1, "1 video changed", "1 ok").err();
    assertThat(run(reversed, Run.MAY_FAIL).expect(1).err()).isEqualTo(plan);
    assertThat(written.verified().dataset().list(Dataset.Folder.PLANS)).isEqualTo(plans);
    assertThat(written.dataset().list(Dataset.Folder.VIDEOS)).isEqualTo(ledger);
    assertThat(written.dataset().descriptor().orElseThrow())
        .usingRecursiveComparison()
        .ignoringFields("lastRun.name")
        .isEqualTo(before);
    run(List.of("a.mp4", "gone.mp4"), "--maxFailedFraction=0.1").expect(1, "1 of 2 videos failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"videos/videos-00000-of-00001.jsonl", "shards.jsonl", "data"})
  void aRunWithNothingToDecodeStillMendsTheLedger(String lost) throws IOException {
    run(List.of("a.mp4")).expect(0);
    Path ofUnlistedVideo = Path.of(written.shards().get(0).location());
    run(List.of("b.mp4")).expect(0);
    Files.delete(lost.equals("data") ? ofUnlistedVideo : out.resolve(lost));
    run(List.of("b.mp4")).expect(0, "Plan: 0 videos");
    assertThat(written.verified().ledger()).hasSize(2);
  }

  @Test
  void aRepeatedRunNoticesADamagedPlanAndAChangeInAnyOfItsFiles() throws IOException {
    Path images = Files.createDirectory(folder.resolve("images"));
    byte[] png =
        Images.encode(
            RgbImage.packed(new Size(32, 32), new byte[3 * 32 * 32]), new ImageEncoding.Png(), 0);
    Path first = Files.write(images.resolve("0.png"), png);
    Path still = Files.write(folder.resolve("still.png"), png);
    Path videos =
        Written.manifest(folder, "images", "{'video':'a.mp4','image':'still.png'}", "late.mp4");
    Supplier<Run> again = () -> Run.job(videos, out, "--sampler=first-frame", Run.MAY_FAIL);
    again.get().expect(0, "2 ok, 1 failed");
    Path plan = Path.of(written.dataset().list(Dataset.Folder.PLANS).get(0).location());
    byte[] sound = Files.readAllBytes(plan);
    Files.writeString(plan, "{\"outcomes\":[{");
    again.get().expect(1, plan + " is damaged");
    Files.write(plan, sound);
    again.get().expect(0, "2 videos already written; left out: 1 missing");
    for (Path file : List.of(first, still)) {
      lengthen(file);
      again.get().expect(1, "1 stale");
      Files.write(file, png);
      again.get().expect(0, "2 ok, 1 failed");
    }
    Files.copy(folder.resolve("a.mp4"), folder.resolve("late.mp4"));
    again.get().expect(0, "3 ok");
  }

  @Test
  void aRunWithNothingToDoEndsOnFlinkToo() throws IOException {
    run(List.of("a.mp4", "b.mp4")).expect(0);
    List<FileInfo> plans = written.dataset().list(Dataset.Folder.PLANS);
    run(List.of("b.mp4", "a.mp4"), "--runner=FlinkRunner")
        .expect(0, "2 videos already written", "2 ok");
    assertThat(written.verified().dataset().list(Dataset.Folder.PLANS)).isEqualTo(plans);
  }
}
