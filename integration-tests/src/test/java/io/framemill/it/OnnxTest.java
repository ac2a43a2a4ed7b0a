package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code onnx} measure, on models whose answers are known. */
class OnnxTest extends AnnotatedJobs {
  private static final int ANY = OnnxModels.ANY;

  private String model(List<Integer> shape, long... axes) throws IOException {
    return "onnx model='" + OnnxModels.mean(folder.resolve("my model, 1.onnx"), shape, axes) + "' ";
  }

  /** Makes one clip of five frames, whose levels are 0, 51, 102, 153 and 255. */
  private void makeRamp() throws IOException {
    String frames =
        IntStream.of(0, 51, 102, 153, 255)
            .mapToObj(
                level -> "FRAME\n" + Character.toString(level).repeat(16) + "\u0080".repeat(32))
            .collect(joining());
    Files.writeString(
        in.resolve("ramp.y4m"),
        "YUV4MPEG2 W4 H4 F25:1 C444 XCOLORRANGE=FULL\n" + frames,
        ISO_8859_1);
    run().expect(0);
  }

  private void assertScores(String model, Map<String, Double> byWords) throws IOException {
    List<String> words = List.copyOf(byWords.keySet());
    annotate(
            "--measure="
                + words.stream()
                    .map(each -> model + each + " name=m" + words.indexOf(each))
                    .collect(joining(", ")),
            "--overwrite")
        .expect(0);
    for (String each : words) {
      assertThat((double) written.column("m" + words.indexOf(each)).get("ramp.y4m"))
          .as(each)
          .isCloseTo(byWords.get(each), within(1e-4));
    }
  }

  @Test
  void framesBecomeNumbersAsTheParametersSay() throws IOException {
    makeRamp();
    assertScores(
        model(List.of(ANY, 3, 16, 16), 1, 2, 3),
        Map.of(
            "",
            1.4 / 3,
            "frames=1",
            0.4,
            "frames=9",
            0.44,
            "reduce=max mean=0.5 std=0.25",
            2.0,
            "reduce=min",
            0.0));
    assertScores(
        model(List.of(2, 3, 8, 40), 2, 3),
        Map.of(
            "frames=5 class=0",
            0.44,
            "frames=1 class=2 mean=0,0,0.1 std=1,1,0.5 kernel=torch-bicubic",
            0.6,
            "class=1 softmax=true",
            1 / 3.0,
            "frames=5 average=true",
            0.44));
    assertScores(
        model(List.of(ANY, 3, ANY, ANY), 1),
        Map.of("frames=5 height=600 width=500 above=0.5", 0.4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fuse=true", "--fuse=false", "--isolate"})
  void aJobJudgesEachViewByTheNumberThatAnnotateGivesIt(String flag) throws Exception {
    Reels.write(in.resolve("a.mp4"), "moving:6 black:6 frozen:6");
    Object[] clips = {"--sampler=shots frames=6", "--resize=vjepa2 crop=32 views=2"};
    String measure = "--measure=" + model(List.of(ANY, 3, 32, 32), 1, 2, 3) + "name=level";
    Run.job(in, out, clips).expect(0);
    annotate(measure).expect(0, "6 of 6");
    Written judged = Written.at(folder.resolve("judged"));
    Run.job(in, judged.dataset().root(), clips, measure, "--keep=level>0.1", flag)
        .expect(0, "level>0.1 (1)");

    Map<String, Object> later = written.column("level");
    assertThat(judged.rows())
        .hasSize(4)
        .allSatisfy(
            row ->
                assertThat(row.numbers().get("level"))
                    .isEqualTo(later.get(row.header().id().replace("#c0v0p0", ""))));
  }

  @Test
  void aModelIsKnownByItsContentWhereverItLies() throws IOException {
    greys(1);
    String measure = "--measure=" + model(List.of(ANY, 3, 16, 16), 1, 2, 3);
    run(measure + "name=early").expect(0);
    annotate(measure + "name=late").expect(0);
    try (FakeS3 s3 = new FakeS3()) {
      s3.put("moved.onnx", Files.readAllBytes(folder.resolve("my model, 1.onnx")));
      annotate("--measure=onnx model=s3://bkt/moved.onnx name=late", s3.flag())
          .expect(0, "Plan: 0 clips");
    }
    model(List.of(1, 3, 16, 16), 1, 2, 3);
    run(measure + "name=early").expect(2, "other settings", "sha256:");
    annotate(measure + "name=late").expect(2, "sha256:", "--overwrite");
  }

  @Test
  void aModelThatDoesNotFitIsRefusedWithItsShapes() throws IOException {
    make(1);
    annotate("--measure=" + model(List.of(ANY, 16, 16, 3), 1, 2, 3) + "name=m")
        .expect(2, "my model, 1.onnx takes 'x' (float, ? x 16 x 16 x 3)", "N x 3 x H x W");
    annotate("--measure=" + model(List.of(ANY, 3, ANY, ANY), 1) + "name=m")
        .expect(2, "? x 3 x ? x ?", "height= and width=");
    String classes = "--measure=" + model(List.of(ANY, 3, 8, 8), 2, 3) + "name=m";
    annotate(classes).expect(2, "gives 2 x 3 for 2 x 3 x 8 x 8", "class=N");
    annotate(classes + " class=3").expect(2, "from 0 to 2");
    annotate(classes + " class=1 height=9").expect(2, "leave height=9 out");
    annotate(classes + " output=z").expect(2, "gives 'y'");
    Run.job(
            in,
            folder.resolve("never"),
            CLIPS,
            "--measure=" + model(List.of(ANY, 3, 8, 8), 0, 2, 3) + "name=m class=0")
        .expect(2, "its first axis");
    annotate("--measure=onnx name=m model=" + in.resolve("1.y4m")).expect(2, "1.y4m does not load");
    annotate("--measure=onnx name=m model=gone.onnx").expect(2, "no such file", "gone.onnx");
    assertThat(out.resolve("columns")).doesNotExist();
    assertThat(folder.resolve("never")).doesNotExist();
  }

  /** A cluster's workers would not have the variable that turns it off. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "linux-x64/libonnxruntime.so",
        "linux-aarch64/libonnxruntime.so",
        "osx-aarch64/libonnxruntime.dylib"
      })
  void theRuntimeHasNoTelemetry(String library) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/ai/onnxruntime/native/" + library)) {
      String code = new String(in.readAllBytes(), ISO_8859_1);
      assertThat(
              Stream.of("OrtGetApiBase", "ORT_DISABLE_TELEMETRY", "events.data.microsoft")
                  .filter(code::contains))
          .containsExactly("OrtGetApiBase");
    }
  }
}
