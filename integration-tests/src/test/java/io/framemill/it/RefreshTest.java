package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --refresh}, and what counts as a change. */
class RefreshTest {
  private static final String DENSE = "--recipe=vjepa2-dense frames=4 crop=28";
  private static final Path H264 = Run.VIDEOS.resolve("sound/h264.mp4");
  private static final Path ZOOM = Run.SAMPLES.resolve("zoom.mp4");

  @TempDir Path folder;
  private Path out;
  private Written written;

  @BeforeEach
  void setUp() throws IOException {
    out = folder.resolve("out");
    written = Written.at(out);
    Files.copy(H264, folder.resolve("a.mp4"));
    Files.copy(H264, folder.resolve("b.mp4"));
  }

  private Run run(List<String> rows, Object... flags) throws IOException {
    return Run.job(Written.manifest(folder, rows.toArray()), out, DENSE, flags);
  }

  private void assertIsAsIfNew(Object... flags) throws IOException {
    Path fresh = Files.createTempDirectory(folder, "fresh");
    Run.job(folder.resolve("videos.jsonl"), fresh, DENSE, flags).expect(0);
    assertThat(written.verified().contents()).isEqualTo(Written.at(fresh).contents());
    assertThat(written.statuses()).isEqualTo(Written.at(fresh).statuses());
  }

  private static String trap(String id, String trap, String more) {
    return "{'id':'%s','video':'trap://%s'%s}".formatted(id, trap, more);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--format=parquet", "--format=tfrecord", "--format=webdataset", "--fuse=false"})
  void newTextIsWrittenWithoutOpeningAVideoAndOnlyIntoItsShards(String flag) throws IOException {
    Path armed = folder.resolve("armed");
    Function<String, List<String>> rows =
        text -> List.of("a.mp4", trap("long", "throw/-1" + armed, text));
    run(rows.apply(",'caption':'old','label':null"), flag).expect(0);
    List<FileInfo> before = written.shards();
    List<String> concerned = written.ledger().get("long").shards();
    Map<String, String> checksums = checksums();
    Files.createFile(armed);

    run(rows.apply(",'caption':'new','label':7"), flag, "--refresh", "--dryRun")
        .expect(0, "new text for 1 video");
    assertThat(written.shards()).isEqualTo(before);
    run(rows.apply(",'caption':'new','label':7"), flag, "--refresh")
        .expect(0, "Plan: 0 videos", "new text for 1 video", "2 ok");

    assertThat(armed).isEmptyFile();
    assertThat(written.shards())
        .filteredOn(shard -> !before.contains(shard))
        .extracting(FileInfo::name)
        .containsExactlyInAnyOrderElementsOf(concerned);
    assertThat(written.dataset().list(Dataset.Folder.RECEIPTS)).hasSameSizeAs(before);
    Files.delete(armed);
    assertIsAsIfNew(flag);

    run(rows.apply(",'caption':'old'"), flag, "--refresh").expect(1, "that gave its label");
    run(rows.apply(",'caption':'old','label':null"), flag, "--refresh").expect(0, "2 ok");
    assertThat(checksums()).as("copying changes nothing but the text").isEqualTo(checksums);
  }

  private Map<String, String> checksums() throws IOException {
    Map<String, String> checksums = new TreeMap<>();
    for (FileInfo shard : written.shards()) {
      checksums.put(shard.name(), written.dataset().checksum(shard));
    }
    return checksums;
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--fuse=false"})
  void aChangedVideoGetsMoreClipsOrFewer(String flag) throws IOException {
    Function<String, List<String>> rows =
        range -> List.of("a.mp4", "b.mp4", trap("long", "none/0", range));
    run(rows.apply(",'end':2"), flag).expect(0);
    Files.copy(ZOOM, folder.resolve("a.mp4"), StandardCopyOption.REPLACE_EXISTING);

    run(rows.apply(""), flag, "--refresh").expect(0, "new frames for 2 videos");
    assertIsAsIfNew();
    run(rows.apply(",'start':3"), flag, "--refresh").expect(0, "new frames for 1 video");
    assertIsAsIfNew();
  }

  @Test
  void aVideoThatIsNowTooShortLosesItsRowsAndItsShard() throws IOException {
    Function<String, Path> list =
        range ->
            assertDoesNotThrow(
                () -> Written.manifest(folder, "{'id':'v','video':'a.mp4'" + range + "}"));
    String sampler = "--sampler=indices at=0,20";
    Run.job(list.apply(""), out, sampler).expect(0, "1 ok");

    Run.job(list.apply(",'end':0.1"), out, sampler).expect(1, "1 stale", "pass --refresh");
    Run.job(list.apply(",'end':0.1"), out, sampler, "--refresh").expect(0, "1 skipped");
    assertThat(written.verified().shards()).isEmpty();

    Run.job(list.apply(""), out, sampler).expect(0, "1 ok");
    assertThat(written.verified().rows()).hasSize(1);
  }

  @Test
  void aVideoWhoseNewRowsCannotBeMadeKeepsItsOldOnesAndSaysWhy() throws IOException {
    Path armed = folder.resolve("armed");
    Function<String, List<String>> rows =
        range -> List.of("a.mp4", "b.mp4", trap("damaged", "damage/0" + armed, range));
    run(rows.apply(",'end':0.4")).expect(0);
    List<FileInfo> before = written.shards();
    Files.createFile(armed);
    Files.delete(folder.resolve("a.mp4"));
    Files.writeString(folder.resolve("b.mp4"), "half a download");

    run(rows.apply(",'end':0.5"), "--refresh").expect(1, "3 videos changed", "videos/ says why");

    assertThat(written.verified().shards()).isEqualTo(before);
    assertThat(written.statuses().values()).containsOnly("stale");
    assertThat(written.ledger().get("a.mp4").message())
        .contains("no such file", "earlier rows stay");
    assertThat(written.ledger().get("damaged").message()).contains("frame 0 is corrupt");

    Files.delete(armed);
    Files.copy(H264, folder.resolve("a.mp4"));
    Files.copy(ZOOM, folder.resolve("b.mp4"), StandardCopyOption.REPLACE_EXISTING);
    run(rows.apply(",'end':0.5"), "--refresh").expect(0, "new frames for 2 videos");
    assertIsAsIfNew();
  }

  @ParameterizedTest
  @CsvSource({"--fuse=true, io", "--fuse=false, io", "--fuse=true, damage"})
  void aLongVideoKeepsTheRowsOfAPieceThatFails(String flag, String fault) throws IOException {
    Path armed = folder.resolve("armed");
    run(List.of(trap("long", fault + "/35" + armed, ""))).expect(0);
    Files.createFile(armed);
    List<String> later = List.of(trap("long", fault + "/35" + armed, ",'start':1"));

    run(later, flag, "--refresh").expect(1, "1 stale", "Its earlier rows stay");
    run(later, flag, "--refresh").expect(1, "1 stale");
    assertThat(written.verified().rows())
        .extracting(row -> row.header().position().clip())
        .contains(0)
        .doesNotHaveDuplicates();

    Files.delete(armed);
    run(later).expect(1, "1 stale");
    run(later, flag, "--refresh").expect(0);
    assertIsAsIfNew();
  }

  @Test
  void aDamagedShardGetsNoSoundChecksum() throws IOException {
    run(List.of("a.mp4")).expect(0);
    Path shard = Path.of(written.shards().get(0).location());
    byte[] bytes = Files.readAllBytes(shard);
    bytes[bytes.length / 2] ^= 1;
    Files.write(shard, bytes);

    run(List.of("{'video':'a.mp4','caption':'new'}"), "--refresh")
        .expect(1, shard + " matches no receipt");
    Files.delete(shard);
    run(List.of("{'video':'a.mp4','caption':'new'}"), "--refresh").expect(0);
    assertIsAsIfNew();
  }

  /** Each change to a store is atomic, so the states between them are all that a kill can leave. */
  @Test
  void afterAKillAtAnyMomentEachRowIsThereOnceAndARefreshGoesOn() throws IOException {
    Function<String, Object[]> rows =
        change ->
            new Object[] {
              trap("text", "none/0", ",'end':1,'caption':'" + change + "'"),
              trap("shrinks", "none/1", change.isEmpty() ? ",'end':1" : ",'start':1,'end':1.5"),
              trap("grows", "none/2", change.isEmpty() ? ",'end':0.5" : ",'start':1,'end':2")
            };
    List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
    List<String> old;
    List<String> fresh;
    try (FakeS3 s3 = new FakeS3()) {
      Run.job(Written.manifest(folder, rows.apply("")), "s3://bkt/out", DENSE, s3.flag()).expect(0);
      old = s3.dataset("out").contents();

      s3.afterChange = () -> states.add(new TreeMap<>(s3.objects));
      Run.job(
              Written.manifest(folder, rows.apply("new")),
              "s3://bkt/out",
              DENSE,
              s3.flag(),
              "--refresh")
          .expect(0);
      fresh = s3.dataset("out").verified().contents();
    }
    UnaryOperator<String> id = row -> row.substring(0, row.indexOf(','));
    List<String> lasting =
        old.stream().map(id).filter(fresh.stream().map(id).toList()::contains).toList();
    assertThat(lasting).hasSize(4);
    assertThat(List.of(old.size(), fresh.size())).containsOnly(5);

    Set<List<?>> seen = new HashSet<>();
    for (Map<String, FakeS3.Stored> state : states) {
      if (seen.add(
          state.entrySet().stream()
              .filter(file -> file.getKey().matches(".*/(data|plans|receipts)/.*"))
              .toList())) {
        Written killed = Written.at(FakeS3.restore(state, folder).resolve("out"));
        List<String> found = killed.contents();
        assertThat(found).allMatch(row -> old.contains(row) || fresh.contains(row));
        assertThat(found.stream().map(id)).doesNotHaveDuplicates().containsAll(lasting);

        Run.job(folder.resolve("videos.jsonl"), killed.dataset().root(), DENSE, "--refresh")
            .expect(0, "3 videos: 3 ok");
        assertThat(killed.verified().contents()).isEqualTo(fresh);
      }
    }
    assertThat(seen).hasSizeGreaterThan(10);
  }

  @Test
  void theVideosOfAShardMayNowBeInDifferentGroupsOnFlink() throws IOException {
    BiFunction<Integer, String, List<String>> rows =
        (count, caption) ->
            IntStream.range(0, count)
                .mapToObj(
                    n ->
                        "{'id':'%s','video':'synthetic:black?frames=16&height=4&width=4','caption':'%s'}"
                            .formatted(n % 60, caption))
                .toList();
    run(rows.apply(60, "old")).expect(0);

    run(rows.apply(5001, "new"), "--refresh", "--runner=FlinkRunner")
        .expect(0, "new text for 60 videos", "60 ok");

    assertThat(written.dataset().list(Dataset.Folder.PLANS)).hasSize(3);
    assertThat(written.verified().rows())
        .hasSize(60)
        .extracting(row -> row.header().video().caption())
        .containsOnly("new");
  }

  @Test
  void aCopiedFileIsSampledOnceAndIsNotStale() throws IOException {
    run(List.of("a.mp4")).expect(0);
    List<FileInfo> before = written.shards();
    try (FakeS3 s3 = new FakeS3()) {
      s3.put("a.mp4", Files.readAllBytes(H264));
      for (int again = 0; again < 2; again++) {
        run(List.of("a.mp4"), "--videoRoot=s3://bkt", s3.flag())
            .expect(0, "1 video already written");
        assertThat(s3.bytesServed).hasValue(Files.size(H264));
      }
    }
    Files.setLastModifiedTime(folder.resolve("a.mp4"), FileTime.fromMillis(0));
    run(List.of("a.mp4")).expect(0, "1 ok");
    assertThat(written.verified().shards()).isEqualTo(before);
  }

  @Test
  void anotherFileOfTheSameSizeAndTimeIsNoMereChangeOfText() throws IOException {
    byte[] bytes = Files.readAllBytes(H264);
    bytes[bytes.length - 1] ^= 1;
    Files.write(folder.resolve("b.mp4"), bytes);
    Files.setLastModifiedTime(
        folder.resolve("b.mp4"), Files.getLastModifiedTime(folder.resolve("a.mp4")));
    run(List.of("{'id':'v','video':'a.mp4'}")).expect(0);
    Files.delete(folder.resolve("a.mp4"));
    run(List.of("{'id':'v','video':'b.mp4'}"), "--refresh").expect(0, "new frames for 1 video");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "tfrecord"})
  void aDatasetOfFormatVersionOneIsRefreshed(String format) throws IOException {
    Written.copyOfRelease(format, out);
    List<String> before = written.digest();
    Path videos =
        Written.manifest(
            folder, "{'video':'synthetic:noise?frames=9&height=4&width=6','caption':'new'}");

    Run.job(videos, out, "--recipe=vjepa2 frames=2 crop=4", "--format=" + format, "--refresh")
        .expect(0, "new text for 1 video", "1 ok");

    assertThat(written.verified().digest()).isEqualTo(before);
    assertThat(written.rows().get(0).header().video().caption()).isEqualTo("new");
    assertThat(written.dataset().list(Dataset.Folder.RECEIPTS)).hasSize(1);
  }
}
