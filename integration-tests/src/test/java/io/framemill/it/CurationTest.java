package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.framemill.Clips;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.history.LedgerLine;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code shots}, {@code --measure} and {@code --keep}, in whole jobs. */
class CurationTest {
  private static final String SHOTS = "--sampler=shots frames=5 per_shot=all";
  private static final String UNCUT = SHOTS + " detector=none";
  private static final String KEEP = "--keep=brightness>=16 motion>=0.50";

  @TempDir Path folder;
  private Path out;
  private Written written;

  @BeforeEach
  void setUp() {
    out = folder.resolve("out");
    written = Written.at(out);
  }

  private Path reel(String name, String shots) throws Exception {
    return Reels.write(Files.createDirectories(folder.resolve("in")).resolve(name), shots);
  }

  private Run run(Object... flags) {
    return Run.job(folder.resolve("in"), out, "--sidecars", flags);
  }

  private void assertIsAsIfNew(Object... flags) throws IOException {
    Written fresh = Written.at(Files.createTempDirectory(folder, "fresh"));
    Run.job(folder.resolve("in"), fresh.dataset().root(), "--sidecars", flags).expect(0);
    assertThat(written.verified().digest()).isEqualTo(fresh.digest());
    assertThat(written.ledger())
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*shards")
        .isEqualTo(fresh.ledger());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--format=parquet",
        "--format=tfrecord",
        "--format=webdataset",
        "--fuse=false",
        "--isolate"
      })
  void droppedClipsAreCountedAndSettled(String flag) throws Exception {
    reel("mixed.mp4", "moving:12 black:7 frozen:11 moving:4 moving:5");
    reel("dark.mp4", "black:10");
    Object[] flags = {SHOTS, KEEP, "--measure=motion,borders", flag, "--maxFailedFraction=0"};
    run(flags)
        .expect(
            0,
            "about 9 clips",
            "an estimate",
            "1 ok, 1 skipped",
            "brightness>=16 (3), motion>=0.5 (2)");

    assertThat(written.verified().rows())
        .extracting(
            row -> row.header().id(),
            row -> row.header().frameIndices()[0],
            row -> row.header().position().clips())
        .containsExactly(
            tuple("mixed.mp4#c0v0p0", 0, 0),
            tuple("mixed.mp4#c1v0p0", 5, 0),
            tuple("mixed.mp4#c5v0p0", 34, 0));
    assertThat(written.rows().get(2).numbers())
        .containsOnlyKeys("motion", "borders")
        .containsEntry("borders", 0.0);
    assertThat(written.statuses())
        .containsOnly(entry("mixed.mp4", "ok"), entry("dark.mp4", "skipped dropped"));
    LedgerLine line = written.ledger().get("mixed.mp4");
    assertThat(line.dropped()).containsOnly(entry("brightness>=16", 1), entry("motion>=0.5", 2));
    assertThat(line.cuts()).containsExactly(12, 19, 30, 34);
    run(flags, "--retryFailed").expect(0, "Plan: 0 videos", "left out: 1 dropped");
    assertThat(written.ledger()).containsEntry("mixed.mp4", line);
  }

  @Test
  void aPieceThatKeepsNothingIsSettledUntilItsFramesChange() throws Exception {
    Path video = reel("long.mp4", "moving:100 black:200 moving:100");
    Object[] flags = {UNCUT, KEEP, "--shardMiB=1"};
    run(flags).expect(0, "1 ok");
    assertThat(written.dataset().list(Dataset.Folder.RECEIPTS))
        .hasSizeGreaterThan(written.shards().size());
    assertThat(written.verified().ledger().get("long.mp4").dropped())
        .containsOnly(entry("brightness>=16", 40));

    Files.writeString(video.resolveSibling("long.txt"), "waves");
    run(flags, "--refresh").expect(0, "Plan: 0 videos", "new text for 1 video", "1 ok");
    for (String shots :
        List.of("black:200 moving:150 frozen:50", "black:400", "moving:100 black:200 moving:100")) {
      reel("long.mp4", shots);
      run(flags, "--refresh").expect(0);
      assertIsAsIfNew(flags);
    }
  }

  @Test
  void aSkippedVideoIsLookedAtAgainOnlyWhenItsFramesChange() throws Exception {
    Path video = reel("a.mp4", "black:10");
    run(SHOTS, KEEP)
        .expect(0, "1 skipped", "a.mp4: --keep dropped all of its clips (2 failed brightness>=16)");
    Files.writeString(video.resolveSibling("a.txt"), "night");
    run(SHOTS, KEEP).expect(0, "Plan: 0 videos", "1 skipped");
    for (int frames : new int[] {15, 20, 10}) {
      reel("a.mp4", "black:" + frames);
      run(SHOTS, KEEP).expect(0, "(" + frames / 5 + " failed brightness>=16)");
    }
    Files.writeString(video, "no video");
    run(SHOTS, KEEP, Run.MAY_FAIL).expect(0, "1 failed");
    reel("a.mp4", "moving:5 frozen:5");
    run(SHOTS, KEEP).expect(0, "1 ok");
    assertIsAsIfNew(SHOTS, KEEP);
    run(SHOTS, "--keep=motion>1").expect(2, "--keep is 'brightness>=16 motion>=0.5' there");
  }

  @Test
  void aRefreshThatIsKilledBeforeItRemovesAnEmptiedShardLosesNothing() throws Exception {
    reel("a.mp4", "moving:10");
    run(SHOTS, KEEP).expect(0, "1 ok");
    Map<Path, byte[]> old = new HashMap<>();
    for (Dataset.Folder kind : List.of(Dataset.Folder.DATA, Dataset.Folder.RECEIPTS)) {
      Path file = Path.of(written.dataset().list(kind).get(0).location());
      old.put(file, Files.readAllBytes(file));
    }
    reel("a.mp4", "black:10");
    run(SHOTS, KEEP, "--refresh").expect(0, "1 skipped");
    for (Map.Entry<Path, byte[]> file : old.entrySet()) {
      Files.write(file.getKey(), file.getValue());
    }

    run(SHOTS, KEEP, "--refresh").expect(0, "1 skipped");
    assertIsAsIfNew(SHOTS, KEEP);
  }

  @Test
  void aClipThatOutgrowsMemoryIsMeasuredBeforeAnyPartIsWritten() throws Exception {
    String video = "synthetic:noise?frames=50&height=1024&width=1024";
    assertThat(Clips.read(video, "--sampler=all", "--maxRecordMiB=32", "--measure=brightness"))
        .hasSize(5)
        .allSatisfy(part -> assertThat(part.measures().get("brightness")).isBetween(127.0, 128.0));
    assertThatThrownBy(() -> Clips.read(video, "--sampler=all", "--keep=brightness<1"))
        .isInstanceOfSatisfying(
            VideoException.class, e -> assertThat(e.reason()).isEqualTo(Reason.DROPPED));
  }

  @Test
  void motionFollowsTheClipsOwnOrder() throws Exception {
    String video = reel("a.mp4", "frozen:5 black:5").toString();
    double there =
        Clips.read(video, "--sampler=indices at=0,9", "--measure=motion")
            .get(0)
            .measures()
            .get("motion");
    assertThat(
            Clips.read(video, "--sampler=indices at=9,0,9", "--measure=motion").get(0).measures())
        .containsOnly(entry("motion", there));
    Run.of("probe", video, SHOTS, KEEP, "--measure=brightness")
        .expect(0, "  brightness 0\n  dropped, since it fails brightness>=16");
  }

  @Test
  void cutsAreNumberedInTheWholeVideo() throws Exception {
    reel("a.mp4", "moving:20 frozen:10 moving:10");
    Run.job(
            Written.manifest(folder, "{'id':'a','video':'in/a.mp4','start':1,'end':3}"),
            out,
            "--sampler=shots frames=2 fps=2",
            "--tolerance=9")
        .expect(0);
    assertThat(written.ledger().get("a").cuts()).containsExactly(20);
    assertThat(written.rows())
        .extracting(row -> row.header().frameIndices())
        .containsExactly(new int[] {10, 15}, new int[] {20, 25});
  }

  @Test
  void aMeasureThatMisbehavesFailsItsVideo() throws IOException {
    Path videos = Written.manifest(folder, "synthetic:black?frames=1", "synthetic:black?frames=3");
    Run.job(videos, out, "--sampler=all", "--measure=fickle", Run.MAY_FAIL).expect(0, "2 failed");
    assertThat(written.ledger().values())
        .extracting(LedgerLine::message)
        .satisfiesExactly(
            one -> assertThat(one).contains("the measure 'fickle' gave NaN"),
            three -> assertThat(three).contains("the measure 'fickle' threw"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "--keep=motion | put the rules in quotes",
        "--keep=motion>0,5 | decimal point",
        "--keep=motion=1 | one of < <= > >=",
        "--keep=moton>1 | did you mean 'motion'",
        "--measure=motion,motion | twice",
        "--measure=motion size=3 | no parameter 'size'",
        "--resize=buckets sizes=480 | HEIGHTxWIDTH"
      })
  void aWrongFlagIsRefused(String flag, String phrase) {
    Run.job(Run.SAMPLES, out, SHOTS, flag).expect(2, phrase);
    assertThat(out).doesNotExist();
  }

  @Test
  void aSecondKeepDoesNotReplaceTheFirstInSilence() {
    Run.job(Run.SAMPLES, out, SHOTS, KEEP, "--keep=borders<0.1").expect(2, "--keep is given twice");
  }

  @Test
  void aShapeThatIsNoBucketOfCogVideoXIsWarnedOf() throws IOException {
    Path videos =
        Written.manifest(
            folder,
            "{'id':'mixed','video':'synthetic:black?frames=9&height=8&width=8'}",
            "{'id':'whole','video':'synthetic:black?frames=5&height=8&width=8'}");
    Run.job(videos, out, "--recipe=cogvideox-buckets buckets=9x32x32,5x8x8")
        .expect(0, "1 with warnings");
    assertThat(written.ledger().get("mixed").warnings())
        .singleElement()
        .asString()
        .contains("has 9 frames", "5x8x8");
  }

  @Test
  void thePageShowsEveryClipWithItsCutsWordsAndMeasures() throws Exception {
    reel("a.mp4", "moving:20 black:7 frozen:11");
    Path videos =
        Written.manifest(
            folder,
            "{'video':'in/a.mp4','label':'sea','conversations':[{'from':'human','value':'<video>What?'},{'from':'gpt','value':'Waves.'}]}");
    Run.job(videos, out, SHOTS, "--keep=brightness>=16", "--measure=motion", "--encoding=mp4")
        .expect(0);
    Run.of("inspect", out, "--html=" + folder.resolve("page.html")).expect(0, "Measure motion: ");
    String page = Files.readString(folder.resolve("page.html"));
    assertThat(page)
        .contains(
            "Labels, in clips",
            "motion, in clips",
            "Lowest: ",
            "Highest: ",
            "1 failed brightness&gt;&#61;16")
        .contains(
            "<line x1='20'",
            "<line x1='27'",
            "<b>human:</b> &lt;video&gt;What?",
            "<b>gpt:</b> Waves.")
        .containsSubsequence("Clip 0", "Clip 3", "Clip 5", "Clip 6")
        .doesNotContain("Clip 4");
  }
}
