package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.framemill.Clips;
import io.framemill.internal.row.Row;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MP4 rows, WebDataset shards and exported folders. */
class TrainerFormatsTest {
  private static final String CLIPS = "--sampler=shots detector=none frames=6 fps=5 per_shot=all";
  private static final String MP4 = "--encoding=mp4";

  @TempDir Path folder;

  @BeforeEach
  void setUp() throws Exception {
    Reels.write(folder.resolve("a.mp4"), "moving:24");
  }

  private Written run(String name, Object... flags) throws IOException {
    if (!Files.exists(folder.resolve("videos.jsonl"))) {
      Written.manifest(folder, "{'id':'a.b/c.mp4','video':'a.mp4','caption':'café','label':7}");
    }
    Run.job(folder.resolve("videos.jsonl"), folder.resolve(name), flags).expect(0);
    return Written.at(folder.resolve(name)).verified();
  }

  private static void assertShows(Path mp4, byte[] rgb) throws Exception {
    byte[] decoded = Clips.read(mp4.toString(), "--sampler=all").get(0).pixels().data();
    assertThat(decoded).hasSameSizeAs(rgb);
    double error =
        IntStream.range(0, rgb.length)
            .mapToDouble(at -> Math.pow((rgb[at] & 0xff) - (decoded[at] & 0xff), 2))
            .average()
            .orElseThrow();
    assertThat(10 * Math.log10(255 * 255 / error)).as("decibels").isGreaterThan(36);
  }

  @Test
  void anMp4IsTheSameInEveryFormatLayoutAndMode() throws Exception {
    Row raw = run("raw", CLIPS).rows().get(1);
    byte[] mp4 = run("mp4", CLIPS, MP4).rows().get(1).files().get(0);
    Path file = Files.write(folder.resolve("clip.mp4"), mp4);
    assertShows(file, raw.pixels());
    Run.of("probe", file).expect(0, "5.000 measured, 5.000 declared");
    for (String flag :
        List.of(
            "--format=tfrecord", "--format=webdataset", "--fuse=false", "--tensor=layout=TCHW")) {
      assertThat(run(flag, CLIPS, MP4, flag).rows().get(1).files()).containsExactly(mp4);
    }
    assertThat(run("coarse", CLIPS, MP4, "--mp4Quantizer=40").rows().get(1).files().get(0))
        .hasSizeLessThan(mp4.length);
  }

  @Test
  void aSizeThatTheEncoderCannotTakeIsRefusedAsSoonAsItIsKnown() throws IOException {
    Path out = folder.resolve("out");
    for (String resize :
        List.of(
            "cover height=33 width=64",
            "buckets sizes=64x64,8x64",
            "vjepa2 crop=55",
            "sam3 size=4000")) {
      Run.job(folder.resolve("a.mp4"), out, CLIPS, MP4, "--resize=" + resize)
          .expect(2, "cannot be stored as MP4");
    }
    Run.job(folder.resolve("a.mp4"), out, CLIPS, MP4, "--tensor=dtype=float16")
        .expect(2, "needs uint8");
    assertThat(out).doesNotExist();
    Path videos = Written.manifest(folder, "a.mp4", "synthetic:black?height=33");
    Run.job(videos, out, CLIPS, MP4, Run.MAY_FAIL)
        .expect(0, "left out: 1 bad-geometry", "an even height and width", "1 ok");
  }

  private static Map<String, byte[]> members(Written written) throws IOException {
    Map<String, byte[]> members = new TreeMap<>();
    for (FileInfo shard : written.shards()) {
      try (TarArchiveInputStream tar = new TarArchiveInputStream(Storage.DEFAULT.read(shard))) {
        for (TarArchiveEntry entry = tar.getNextEntry();
            entry != null;
            entry = tar.getNextEntry()) {
          assertThat(
                  members.put(
                      entry.getName().replaceFirst("-[0-9a-f]{16}", ""), tar.readAllBytes()))
              .isNull();
        }
      }
    }
    return members;
  }

  @ParameterizedTest
  @CsvSource({"raw, npy", "png, 00000.png 00001.png", "jpeg, 00000.jpg 00001.jpg", "mp4, mp4"})
  void aTarHasTheRowsThatParquetHas(String encoding, String frames) throws IOException {
    Object[] flags = {
      "--recipe=cogvideox frames=2 height=16 width=24 condition=image",
      "--tensor=dtype=uint8 mean= std=",
      "--measure=motion",
      "--encoding=" + encoding
    };
    Written tars = run("tars", flags, "--format=webdataset");
    assertThat(tars.rows()).usingRecursiveComparison().isEqualTo(run("parquet", flags).rows());
    Map<String, byte[]> members = members(tars);
    String key = "A-B-C-c0000v0p0.";
    assertThat(members)
        .containsOnlyKeys(
            Stream.of((frames + " json txt cls image.npy").split(" ")).map(key::concat).toList());
    assertThat(members.get(key + "txt")).asString(UTF_8).isEqualTo("café");
    assertThat(members.get(key + "cls")).asString(UTF_8).isEqualTo("7");
    assertThat(members.get(key + "image.npy"))
        .hasSize(128 + 3 * 16 * 24)
        .asString(ISO_8859_1)
        .contains("'descr': '|u1'", "'shape': (3, 16, 24,)");
    Run.of("inspect", folder.resolve("tars"), "--html=" + folder.resolve("page.html"))
        .expect(0, "TCHW 2x3x16x24");
  }

  private List<JsonNode> exported() throws IOException {
    return new Exported(folder.resolve("clips")).lines();
  }

  private Run export(String name) {
    return Run.of("export", folder.resolve(name), folder.resolve("clips"));
  }

  @Test
  void exportedNamesAreSafeAndDistinctWhateverTheIdsAre() throws IOException {
    List<String> ids =
        List.of(
            "a.mp4",
            "A.mp4",
            "a.mov",
            "../../a",
            "train/test 1",
            "视频",
            "-rf",
            "CON",
            "x".repeat(400),
            "y-".repeat(200));
    Written.manifest(
        folder,
        ids.stream().map("{'id':'%1$s','video':'a.mp4','caption':'%1$s'}"::formatted).toArray());
    run("out", "--sampler=first-frame", MP4);
    export("out").expect(0, "Exported 10 clips");
    assertThat(exported())
        .extracting(line -> line.get("video").asText().toLowerCase(Locale.ROOT))
        .doesNotHaveDuplicates();
    for (JsonNode line : exported()) {
      String name = line.get("file_name").asText();
      assertThat(name).matches("\\w[\\w-]{1,80}\\.mp4").doesNotContain("train", "test");
      assertThat(folder.resolve("clips/" + name)).isNotEmptyFile();
      assertThat(folder.resolve("clips/" + name.replace(".mp4", ".txt")))
          .content(UTF_8)
          .isEqualTo(line.get("video_id").asText())
          .isEqualTo(line.get("prompt").asText());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--tensor=dtype=float16 layout=TCHW mean=0.5 std=0.5", "--encoding=png", MP4})
  void partsAndOtherEncodingsAreExportedAsOneMp4(String flag) throws Exception {
    Object[] flags = {"--sampler=all", "--resize=fixed height=500 width=500"};
    assertThat(run("out", flags, flag, "--maxRecordMiB=1").rows()).hasSizeGreaterThan(1);
    export("out").expect(0, "Exported 1 clip");
    byte[] pixels =
        Clips.read(folder.resolve("a.mp4").toString(), Run.words(flags).toArray(String[]::new))
            .get(0)
            .pixels()
            .data();
    assertShows(folder.resolve("clips").resolve(exported().get(0).get("video").asText()), pixels);
  }

  @Test
  void anExportRefusesWhatWouldLoseSomething() throws IOException {
    Written written = run("out", CLIPS, MP4);
    Run.of("export", folder.resolve("out")).expect(2, "then the folder");
    Run.of("export", folder.resolve("out"), folder.resolve("out/data"))
        .expect(2, "the dataset's own");
    Path metadata =
        Files.writeString(
            Files.createDirectory(folder.resolve("clips")).resolve("metadata.jsonl"), "{}");
    export("out").expect(2, "is not from an export");
    Files.delete(metadata);
    Files.delete(Path.of(written.shards().get(0).location()));
    export("out").expect(1, "is missing or damaged");
    assertThat(metadata).doesNotExist();
    written.dataset().write(written.dataset().descriptor().orElseThrow().unfinished());
    export("out").expect(1, "is not complete");
  }
}
