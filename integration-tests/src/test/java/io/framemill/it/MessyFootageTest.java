package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.row.Row;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessyFootageTest {
  private static final Footage SCENE = Footage.scene(1);
  private static final String SHOTS = "--sampler=shots frames=9 per_shot=2";
  private static final String RECIPE = "--recipe=wan-clips sizes=64x96,96x64";

  @TempDir Path folder;
  private Path in;
  private Path out;

  @BeforeEach
  void makeFolders() {
    in = folder.resolve("in");
    out = folder.resolve("out");
  }

  private Written run(Object... flags) throws IOException {
    Run.job(in, out, flags).expect(0);
    return Written.at(out).verified();
  }

  private static List<Row> rowsOf(Written written, String video) throws IOException {
    return written.rows().stream()
        .filter(row -> row.header().video().videoId().equals(video + ".y4m"))
        .toList();
  }

  private static List<Object> content(Row row) {
    return List.of(
        Arrays.hashCode(row.pixels()),
        row.files().stream().map(Arrays::hashCode).toList(),
        row.header().shape(),
        row.numbers());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--resize=none",
        "--resize=cover height=32 width=48 kernel=opencv-bicubic",
        "--resize=buckets sizes=32x48,48x32,40x40|--encoding=mp4",
        "--resize=buckets sizes=32x48,48x32,40x40|--encoding=mp4|--fuse=false"
      })
  void aBoxedVideoGivesTheClipsAndMeasuresOfItsPicture(String flags) throws IOException {
    SCENE.write(in.resolve("plain.y4m"));
    SCENE.boxed(40, 0).write(in.resolve("letterbox.y4m"));
    SCENE.boxed(6, 16).write(in.resolve("window.y4m"));
    Written written =
        run(
            SHOTS,
            flags.split("\\|", -1),
            "--cropBorders",
            "--measure=borders,brightness,enlargement",
            "--keep=borders<0.01");
    List<List<Object>> plain =
        rowsOf(written, "plain").stream().map(MessyFootageTest::content).toList();
    assertThat(plain).hasSize(2);
    assertThat(rowsOf(written, "letterbox")).map(MessyFootageTest::content).isEqualTo(plain);
    assertThat(rowsOf(written, "window")).map(MessyFootageTest::content).isEqualTo(plain);
    assertThat(rowsOf(written, "window").get(0).values())
        .contains(new Value.Numbers("source_crop", List.of(6.0, 16.0, 72.0, 96.0)));
  }

  @Test
  void eachClipHasItsOwnBars() throws IOException {
    Footage boxed = Footage.scene(2, 32, 48, 96).boxed(12, 0);
    SCENE
        .with((frame, y, x) -> (frame < 16 ? boxed : SCENE).pixels().at(frame, y, x))
        .write(in.resolve("reel.y4m"));
    assertThat(run("--sampler=shots frames=12 per_shot=all detector=none", "--cropBorders").rows())
        .map(row -> row.header().size().height())
        .containsExactly(48, 72);
  }

  @Test
  void masksAreCroppedWithTheirFrames() throws IOException {
    Path video = SCENE.boxed(10, 0).write(in.resolve("boxed.y4m"));
    BufferedImage mask = new BufferedImage(96, 92, BufferedImage.TYPE_BYTE_GRAY);
    mask.getRaster().setSample(5, 10, 0, 7);
    ImageIO.write(
        mask, "png", Files.createDirectory(in.resolve("masks")).resolve("0.png").toFile());
    in = Written.manifest(folder, "{'video':'" + video + "','mask':'in/masks'}");
    Tensor ids =
        run("--sampler=first-frame", "--cropBorders").rows().get(0).tensor("mask").orElseThrow();
    assertThat(ids.shape()).containsExactly(1, 72, 96);
    assertThat(ids.data()[5]).isEqualTo((byte) 7);
    Run.job(video, folder.resolve("other"), "--recipe=cogvideox", "--cropBorders")
        .expect(2, "would keep the bars");
  }

  @Test
  void poorSourcesAreDroppedWhenTheyArePlannedAndByARefresh() throws IOException {
    SCENE.write(in.resolve("good.y4m"));
    SCENE.write(in.resolve("worsens.y4m"));
    SCENE.scaled(36, 48).write(in.resolve("small.y4m"));
    SCENE.at(8).write(in.resolve("slow.y4m"));
    String rules = "--keep=source_height>=72 source_fps>=10";
    Run.job(in, out, SHOTS, rules).expect(0, "Plan: 2 videos", "left out: 2 dropped");
    assertThat(Written.at(out).ledger().get("slow.y4m").message())
        .contains("source_fps>=10 with 8");
    SCENE.scaled(36, 48).write(in.resolve("worsens.y4m"));
    Written written = run(SHOTS, rules, "--refresh");
    assertThat(written.statuses()).containsEntry("worsens.y4m", "skipped dropped");
    assertThat(written.rows()).map(row -> row.header().video().videoId()).containsOnly("good.y4m");
    Run.job(in, out, SHOTS, "--keep=source_hight>1").expect(2, "did you mean 'source_height'");
  }

  @Test
  void exportChoosesByTheSourceToo() throws IOException {
    SCENE.write(in.resolve("good.y4m"));
    SCENE.scaled(96, 36).write(in.resolve("narrow.y4m"));
    run(SHOTS);
    Run.of("export", out, folder.resolve("clips"), "--keep=source_short_side>=72")
        .expect(0, "Exported 2 clips", "2 clips failing source_short_side>=72");
    Run.of("annotate", out, "--measure=enlargement").expect(2, "cannot be told from stored frames");
  }

  @Test
  void measuresTellEnlargedAndRepeatedFrames() throws IOException {
    SCENE.write(in.resolve("good.y4m"));
    SCENE.scaled(18, 24).write(in.resolve("small.y4m"));
    SCENE.at(8).write(in.resolve("slow.y4m"));
    SCENE
        .with((frame, y, x) -> SCENE.pixels().at(frame / 2 * 2, y, x) + (x == frame ? 9 : 0))
        .write(in.resolve("padded.y4m"));
    Written written =
        run(
            "--sampler=shots frames=16 fps=16",
            "--resize=cover height=36 width=36",
            "--measure=enlargement,repeats");
    assertThat(written.rows())
        .map(row -> row.header().video().videoId() + row.numbers())
        .containsExactly(
            "good.y4m{enlargement=0.5, repeats=0.0}",
            "padded.y4m{enlargement=0.5, repeats=0.5}",
            "slow.y4m{enlargement=0.5, repeats=0.5}",
            "small.y4m{enlargement=2.0, repeats=0.0}");
  }

  @Test
  void onlyMp4IsDeinterlacedAndAnOlderDatasetStaysAsItWas() throws IOException {
    SCENE
        .with((frame, y, x) -> x < 8 * frame + 24 * (y % 2) ? 200 : 40)
        .write(in.resolve("combed.y4m"), "It");
    String sampler = "--sampler=indices at=4";
    Run.job(in, out, sampler).expect(0, "it is interlaced");
    assertThat(comb()).isGreaterThan(150);
    assertThat(run(sampler, "--encoding=mp4", "--overwrite").ledger().get("combed.y4m").warnings())
        .isEmpty();
    assertThat(comb()).isLessThan(10);
    run(sampler, "--encoding=mp4", "--overwrite", "--deinterlace=false");
    SCENE.write(in.resolve("later.y4m"));
    assertThat(run(sampler, "--encoding=mp4").dataset().complete().settings())
        .doesNotContainKey("deinterlace");
  }

  /** Returns how far two neighbouring rows differ where the edge moves. */
  private int comb() throws IOException {
    Row row = Written.at(out).rows().get(0);
    List<Integer> levels = new ArrayList<>();
    assertThatCode(
            () ->
                FrameEncoding.of(row.header())
                    .pictures(
                        row,
                        new int[] {0},
                        TensorFormat.bytes(row.header().layout()),
                        (slot, frame) ->
                            levels.add(frame.rgb().get(30, 36, 0) - frame.rgb().get(31, 36, 0))))
        .doesNotThrowAnyException();
    return Math.abs(levels.get(0));
  }

  @Test
  void theRecipeMakesCaptionedMp4sOfWhatIsWorthKeeping() throws IOException {
    SCENE.boxed(20, 0).write(in.resolve("boxed.y4m"));
    Files.writeString(in.resolve("boxed.txt"), "Blotches.");
    SCENE.scaled(36, 48).write(in.resolve("tiny.y4m"));
    SCENE.with((frame, y, x) -> SCENE.pixels().at(0, y, x)).write(in.resolve("frozen.y4m"));
    assertThat(run(RECIPE).rows())
        .singleElement()
        .satisfies(
            row ->
                assertThat(
                        List.of(
                            row.header().encoding(),
                            row.header().video().caption(),
                            row.header().shape()))
                    .containsExactly("mp4", "Blotches.", List.of(17, 64, 96, 3)));
    Run.of("plugins", "wan-clips").expect(0, "--encoding=mp4", "--keep='source_short_side>=320 ");
  }

  @Test
  void flagsJoinOrOverrideTheRecipes() {
    Function<Object[], Map<String, String>> settings =
        flags ->
            Run.spec("--input=" + folder, "--output=" + out, "--recipe=wan-clips", flags)
                .settings()
                .describe();
    assertThat(
            settings.apply(new Object[] {"--keep=motion>2 motion<9", "--measure=loudness,motion"}))
        .hasEntrySatisfying(
            "keep",
            rules ->
                assertThat(rules)
                    .contains("repeats<0.25", "motion>2 motion<9")
                    .doesNotContain("motion>=0.5"))
        .containsEntry(
            "measure", "borders,brightness,enlargement,loudness,motion,repeats,sharpness");
    assertThat(
            settings.apply(new Object[] {"--keep=false", "--cropBorders=false", "--encoding=jpeg"}))
        .doesNotContainKeys("keep", "cropBorders")
        .containsEntry("encoding", "jpeg");
    assertThat(settings.apply(new Object[] {"--resize=cover height=64 width=64"}).get("keep"))
        .startsWith("enlargement<=1.5");
    Run.job(folder, out, "--recipe=ltx2-clips sizes=624x624").expect(2, "multiples of 32");
  }
}
