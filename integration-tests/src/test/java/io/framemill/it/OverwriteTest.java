package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code --overwrite} removes, and when. */
class OverwriteTest {
  @TempDir Path folder;
  private Path out;
  private Written written;

  @BeforeEach
  void setUp() throws IOException {
    out = folder.resolve("out");
    written = Written.at(out);
    Run.job(Run.SAMPLES, out, Run.SMALL).expect(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--videoRoot=/mistyped|gives no row|/mistyped/",
        "--recipe=sakuga frames=900|gives no row|too few",
        "--maxFailedFraction=0.4|1 of 2 videos would fail|lost.mp4"
      })
  void aJobThatIsBoundToFailRemovesNothing(String flag, String why, String example)
      throws IOException {
    Files.copy(Run.SAMPLES.resolve("zoom.mp4"), folder.resolve("a.mp4"));
    Path videos = Written.manifest(folder, "a.mp4", why.contains("would") ? "lost.mp4" : "./a.mp4");
    List<String> rows = written.digest();
    Run.job(videos, out, Run.SMALL, "--overwrite", flag)
        .expect(1, "nothing was removed", why, example);
    assertThat(written.verified().digest()).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"the same", "another seed", "another list", "a run between"})
  void afterACrashOnlyTheSameCommandGoesOn(String next) throws Exception {
    Path armed = Files.createFile(folder.resolve("armed"));
    Object[] others = IntStream.range(0, 6).mapToObj(n -> "trap://none/" + n).toArray();
    Path videos = Written.manifest(folder, "trap://hang/0" + armed, others);
    String plugins = "--plugins=" + Traps.jar(folder.resolve("traps.jar"));
    List<FileInfo> old = written.shards();
    Process first =
        Run.command(
                "run",
                "--input=" + videos,
                "--output=" + out,
                Run.SMALL,
                "--overwrite",
                "--targetParallelism=3",
                plugins)
            .start();
    Run.await(
        "new shards", () -> written.shards().stream().anyMatch(shard -> !old.contains(shard)));
    first.destroyForcibly().waitFor();
    Files.delete(armed);
    List<FileInfo> kept = written.shards();

    if (next.equals("a run between")) {
      Run.job(Run.SAMPLES, out, Run.SMALL).expect(0);
    }
    if (next.equals("another list")) {
      Written.manifest(folder, "trap://none/9", others);
    }
    Run.job(
            videos,
            out,
            Run.SMALL,
            "--overwrite",
            plugins,
            "--seed=" + (next.equals("another seed") ? 1 : 0))
        .expect(0, "7 videos: 7 ok");
    assertThat(written.verified().rows()).hasSize(7);
    assertThat(kept)
        .allMatch(shard -> Files.exists(Path.of(shard.location())) == next.equals("the same"));

    List<FileInfo> finished = written.shards();
    Run.job(videos, out, Run.SMALL, "--overwrite", plugins).expect(0);
    assertThat(written.shards()).doesNotContainAnyElementsOf(finished);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--overwrite", "--prune"})
  void aDatasetThatIsTheInputIsNotRemoved(String flag) throws IOException {
    Object[] tars = {"--sampler=first-frame", "--encoding=mp4", "--format=webdataset"};
    Run.job(Run.SAMPLES, out, tars, "--overwrite").expect(0);
    List<FileInfo> shards = written.shards();
    Path link = Files.createSymbolicLink(folder.resolve("link"), out.resolve("data"));
    Path list = Written.manifest(folder, "link/" + shards.get(0).name() + "/a.mp4");
    String ledger = written.dataset().list(Dataset.Folder.VIDEOS).get(0).location();

    for (Object input : List.of(out + "/data/*.tar", link + "/*.tar", list, ledger)) {
      Run.job(input, out, tars, flag).expect(2, "could remove its own input");
    }
    assertThat(written.verified().shards()).isEqualTo(shards);

    Path copy = Files.copy(Path.of(shards.get(0).location()), folder.resolve(shards.get(0).name()));
    Run.job(copy, out, tars, flag).expect(0, "1 video: 1 ok");
  }

  @Test
  void namesWithoutTheirExtensionsAreNotTakenForADoomedJob() throws IOException {
    for (int n = 0; n < 120; n++) {
      Files.write(folder.resolve("v" + n + ".y4m"), Packed.grey(1));
    }
    Path list = Written.manifest(folder, IntStream.range(0, 120).mapToObj(n -> "v" + n).toArray());

    Run.job(list, out, "--sampler=first-frame", "--videoExtensions=mkv,y4m", "--overwrite")
        .expect(0, "120 videos: 120 ok");
  }

  @Test
  void theCardFollowsTheFormatAndNeverReplacesAUsersReadme() throws IOException {
    Path readme = out.resolve("README.md");
    assertThat(readme).content().startsWith("---").contains("path: data/*.parquet");
    Run.job(Run.SAMPLES, out, Run.SMALL, "--overwrite", "--format=tfrecord").expect(0);
    assertThat(readme).doesNotExist();

    Files.writeString(readme, "mine");
    for (String format : List.of("parquet", "tfrecord")) {
      Run.job(Run.SAMPLES, out, Run.SMALL, "--overwrite", "--format=" + format).expect(0);
      assertThat(readme).hasContent("mine");
    }
  }

  @Test
  void aFolderThatCannotBeListedCostsNoRowAndItsLineGoesOnceItCan() throws IOException {
    Path videos = Files.createDirectory(folder.resolve("videos"));
    Files.copy(Run.SAMPLES.resolve("zoom.mp4"), videos.resolve("a.mp4"));
    Path knot = Files.createSymbolicLink(videos.resolve("knot"), Path.of("knot"));
    Run.job(videos, out, Run.SMALL, "--overwrite", "--maxFailedFraction=0.9")
        .expect(1, "nothing was removed", "knot cannot be listed");
    Run.job(videos, out, Run.SMALL, Run.MAY_FAIL).expect(0, "4 ok, 1 failed");

    Files.delete(knot);
    Files.copy(Run.SAMPLES.resolve("zoom.mp4"), Files.createDirectory(knot).resolve("b.mp4"));
    Run.job(videos, out, Run.SMALL).expect(0, "5 videos: 5 ok");
    written.verified();
  }
}
