package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToleranceTest {
  /** It has 48 frames in two seconds, and a keyframe every 12. */
  private static final Path VIDEO = Run.VIDEOS.resolve("sound/h264.mp4");

  private static final String FOUR = "--sampler=uniform frames=4";

  @TempDir Path folder;

  private Row row(String name, Object input, Object... flags) throws IOException {
    Run.job(input, folder.resolve(name), flags).expect(0);
    return Written.at(folder.resolve(name)).rows().get(0);
  }

  @Test
  void rowsNameAndHoldTheFramesThatWereTaken() throws IOException {
    Row moved = row("moved", VIDEO, FOUR, "--tolerance=0.5");
    assertThat(moved.header().frameIndices()).containsExactly(0, 12, 24, 36);
    assertThat(moved.header().timestamps()).containsExactly(0, 0.5, 1, 1.5);
    assertThat(moved.pixels())
        .isEqualTo(row("named", VIDEO, "--sampler=indices at=0,12,24,36").pixels());
    assertThat(
            row("other", VIDEO, FOUR, "--tolerance=0.5", "--decoder=javacv", "--fuse=false")
                .pixels())
        .isEqualTo(moved.pixels());
  }

  @Test
  void framesStayInTheirRowsRangeAndTheModelsTimesFollowThem() throws IOException {
    Path videos = Written.manifest(folder, "{'video':'%s','start':0.25,'end':2}".formatted(VIDEO));
    RowHeader exact = row("exact", videos, "--recipe=ming-v1").header();
    RowHeader moved = row("moved", videos, "--recipe=ming-v1", "--tolerance=0.5").header();
    assertThat(moved.frameIndices()).isNotEqualTo(exact.frameIndices()).startsWith(12);
    for (int i = 0; i < exact.frames(); i++) {
      assertThat(moved.modelTimestamps()[i] - exact.modelTimestamps()[i])
          .isCloseTo(moved.timestamps()[i] - exact.timestamps()[i], within(0.3));
    }
    assertThat(moved.modelTimestamps()).isSorted().startsWith(0.25);
  }

  @Test
  void itIsOneOfADatasetsSettingsExceptAtZero() throws IOException {
    Path out = folder.resolve("out");
    Run.job(VIDEO, out, FOUR).expect(0);
    Run.job(VIDEO, out, FOUR, "--tolerance=0").expect(0, "1 video already written");
    assertThat(Files.readString(out.resolve("dataset.json"))).doesNotContain("tolerance");
    Run.job(VIDEO, out, FOUR, "--tolerance=0.5").expect(2, "--tolerance is none there, but '0.5'");
    Run.job(VIDEO, out, FOUR, "--tolerance=-1").expect(2, "--tolerance must be from 0");
  }

  @Test
  void probeAndADryRunSayWhatItSaves() {
    Run.of("probe", VIDEO, FOUR, "--tolerance=0.5")
        .expect(0, "about 4 pictures in place of", "frames 0 12 24 36");
    Run.of("run", "--input=" + VIDEO, FOUR, "--tolerance=0.5", "--dryRun")
        .expect(0, "--tolerance saves", "about 4 pictures in place of");
  }

  @Test
  void aSamplerThatLooksAtPixelsStaysExactAndSaysSo() throws IOException {
    Path out = folder.resolve("out");
    Run.job(VIDEO, out, "--recipe=ming-v2", "--tolerance=1").expect(0, "saves nothing");
    assertThat(Written.at(out).ledger().get("h264.mp4").warnings())
        .singleElement()
        .asString()
        .contains("--tolerance moved no frame");
  }
}
