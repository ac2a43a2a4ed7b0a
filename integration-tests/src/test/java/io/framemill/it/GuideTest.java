package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the curation guide's commands as a shell would read them, from footage to a captioned set.
 */
class GuideTest {
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^(?:\\$ )?framemill ((?:'[^']*'|\\\\\n|[^'\n])+)");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|[^\\s'\\\\])+");
  private static final Pattern PATH =
      Pattern.compile("(?<=^|put=|html=|from=|model=)(footage|set|trial|clips|ch_PP)");

  @TempDir Path folder;
  @AutoClose private final CaptionServer server = new CaptionServer();

  GuideTest() throws IOException {}

  @Test
  void endsInCaptionedClipsWithoutThoseThatHaveText() throws Exception {
    Path footage = Files.createDirectory(folder.resolve("footage"));
    noise(footage.resolve("plain.y4m"), 20);
    noise(footage.resolve("subtitled.y4m"), 150);
    // This stand-in for the detector takes whatever is bright for text.
    OnnxModels.mean(
        folder.resolve("ch_PP-OCRv4_det_infer.onnx"),
        List.of(OnnxModels.ANY, 3, OnnxModels.ANY, OnnxModels.ANY),
        1);
    server.reply = grey -> CaptionServer.Reply.text("Grain drifts.", "stop");

    String steps =
        Files.readString(Run.ROOT.resolve("docs/curation.md")).split("## Keep the sound", 2)[0];
    List<String> commands =
        COMMAND
            .matcher(steps)
            .results()
            .map(command -> command.group(1).replace("trial", "set"))
            .toList();
    assertThat(commands)
        .map(command -> command.split(" ", 2)[0])
        .containsExactly(
            "run", "inspect", "annotate", "annotate", "annotate", "export", "annotate");
    for (String command : commands) {
      Run.of(
              WORD.matcher(command)
                  .results()
                  .map(
                      word ->
                          PATH.matcher(
                                  word.group()
                                      .replace("'", "")
                                      .replace("http://localhost:8000/v1", server.url()))
                              .replaceAll(
                                  path -> Matcher.quoteReplacement(folder + "/" + path.group())))
                  .toArray())
          .expect(0);
    }

    assertThat(server.requests).hasSize(1);
    assertThat(new Exported(folder.resolve("clips")).lines())
        .singleElement()
        .satisfies(
            line ->
                assertThat(
                        List.of(
                            line.get("video_id").asText(),
                            line.get("caption").asText(),
                            line.at("/measures/text").asText()))
                    .containsExactly("plain.y4m", "Grain drifts.", "0.0"));
  }

  /** Writes one shot that passes the guide's first rules: a second of grain that drifts. */
  private static void noise(Path file, int darkest) throws IOException {
    String grain =
        new Random(1)
            .ints(480 * 480 + 18, darkest, darkest + 60)
            .mapToObj(Character::toString)
            .collect(joining());
    String frames =
        IntStream.range(0, 18)
            .mapToObj(frame -> "FRAME\n" + grain.substring(frame, frame + 480 * 480))
            .collect(joining());
    Files.writeString(
        file, "YUV4MPEG2 W480 H480 F16:1 Cmono XCOLORRANGE=FULL\n" + frames, ISO_8859_1);
  }
}
