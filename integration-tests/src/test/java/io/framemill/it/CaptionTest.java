package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.Json;
import io.framemill.internal.encoding.Images;
import io.framemill.internal.openai.OpenAiCaptioner;
import io.framemill.internal.storage.FileInfo;
import io.framemill.spi.CaptionerFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.testing.CaptionerContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code openai} captioner, against a server on loopback. */
class CaptionTest extends AnnotatedJobs {
  @AutoClose private final CaptionServer server = new CaptionServer();

  CaptionTest() throws IOException {}

  @Test
  void eachClipIsPaidForOnceAndOnlyAWholeAnswerIsACaption() throws IOException {
    greys(1, 2, 3, 4, 5, 6, 7, 8);
    Files.writeString(in.resolve("2.txt"), "its video's");
    run().expect(0);
    Queue<Integer> faults = new ConcurrentLinkedQueue<>(List.of(429, 503, 500));
    server.reply =
        grey ->
            switch (grey) {
              case 2 -> CaptionServer.Reply.error(400, "no images for " + CaptionServer.KEY);
              case 3 -> CaptionServer.Reply.text("half a sen", "length");
              case 4 -> CaptionServer.Reply.text("some", "content_filter");
              case 5 -> CaptionServer.Reply.text("<think>hm</think> ", "stop");
              case 6 ->
                  new CaptionServer.Reply(
                      200,
                      Json.tree(
                              "{\"choices\":[{\"message\":{\"content\":null,\"refusal\":\"No.\"}}]}")
                          .orElseThrow());
              case 7 ->
                  faults.isEmpty()
                      ? CaptionServer.usual(7)
                      : CaptionServer.Reply.error(faults.remove(), "busy");
              case 8 -> CaptionServer.Reply.text("hm</think>\n<b>très</b> \"calme\"", "stop");
              default -> CaptionServer.usual(grey);
            };
    Run first =
        annotate(server.flag(""))
            .expect(
                1,
                "caption: 3 of 8 clips, 5 failed",
                "400 (no images for ...)",
                "ended in 'length'",
                "content filter",
                "is empty",
                "refused (No.)");
    annotate(server.flag(""), Run.MAY_FAIL).expect(0, "Plan: 0 clips");

    assertThat(server.greys).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 8);
    assertThat(written.verified().column("caption").values())
        .containsExactly(
            "grey 1",
            "refused",
            "cut-off",
            "refused",
            "refused",
            "refused",
            "grey 7",
            "<b>très</b> \"calme\"");
    assertThat(export().captions())
        .containsEntry("1.y4m", "grey 1")
        .containsEntry("2.y4m", "its video's");
    Run.of("inspect", out, "--html=" + folder.resolve("page.html"))
        .expect(0, "Column caption: 3 of 8 clips, 5 failed");
    assertThat(folder.resolve("page.html"))
        .content(UTF_8)
        .contains("&lt;b&gt;très")
        .doesNotContain("<b>très");

    assertThat(server.keys).containsExactly("Bearer " + CaptionServer.KEY);
    assertThat(first.err()).doesNotContain(CaptionServer.KEY);
    for (FileInfo file : files()) {
      assertThat(Path.of(file.location()))
          .content(ISO_8859_1)
          .doesNotContain(CaptionServer.KEY, server.url());
    }

    server.reply = CaptionServer::usual;
    annotate(server.flag("max_tokens=900"), "--retryFailed").expect(0, "Plan: 5 clips", "8 of 8");
  }

  @Nested
  class Contract extends CaptionerContract {
    @Override
    protected CaptionerFactory factory() {
      return new OpenAiCaptioner();
    }

    @Override
    protected String settings() {
      return "model=tiny url=" + server.url();
    }
  }

  @Test
  void aStrangersCaptionerComesFromItsJar() throws Exception {
    make(1, 2);
    Run.process(
            Run.command(
                "annotate",
                out,
                "--captioner=parrot",
                "--plugins=" + Traps.jar(folder.resolve("traps.jar")),
                "--isolate",
                Run.MAY_FAIL))
        .expect(0, "the captioner 'parrot' threw");
    assertThat(written.column("caption").values())
        .containsExactly("2 frames of 1.y4m#c0v0p0", "plugin-error");
  }

  @Test
  void aRequestHasEvenlySpreadFramesAndTheUsersTextAsText() throws Exception {
    Reels.write(in.resolve("a.mp4"), "black:4 moving:1 black:4");
    Files.writeString(in.resolve("a.txt"), "costs $1 \\ {label}");
    Run.job(in, out, "--sampler=all", "--sidecars").expect(0);
    Path prompt =
        Files.writeString(
            folder.resolve("prompt.txt"), "\uFEFFIt's \"{caption}\",\r\n{other}{label}\r\n");
    annotate(server.flag("frames=3 max_side=32 temperature=0 max_tokens=9 prompt_file=" + prompt))
        .expect(0);

    JsonNode request = server.requests.get(0);
    assertThat(request.<ObjectNode>deepCopy().without("messages").toString())
        .isEqualTo("{\"model\":\"tiny\",\"temperature\":0.0,\"max_completion_tokens\":9}");
    JsonNode parts = request.at("/messages/0/content");
    assertThat(parts.get(3).get("text").asText())
        .isEqualTo("It's \"costs $1 \\ {label}\",\n{other}");
    for (int at = 0; at < 3; at++) {
      assertThat(parts.get(at).at("/image_url/url").asText()).startsWith("data:image/jpeg;base64,");
      RgbImage picture = Images.decode(CaptionServer.file(parts.get(at)));
      assertThat(picture.size()).isEqualTo(new Size(32, 32));
      assertThat(picture.get(0, 0, 2) > 50).isEqualTo(at == 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"raw", "mp4"})
  void aVideoIsSentAsTheMp4ThatAnExportWouldHave(String encoding) throws IOException {
    greys(3);
    run("--encoding=" + encoding).expect(0);
    annotate(server.flag("send=video")).expect(0);
    JsonNode part = server.requests.get(0).at("/messages/0/content/0");
    assertThat(part.at("/video_url/url").asText()).startsWith("data:video/mp4;base64,");
    assertThat(export().file("3.y4m", "mp4")).hasBinaryContent(CaptionServer.file(part));
  }

  @Test
  void requestsGoTogetherAcrossShardsUpToTheirLimit() throws IOException {
    make(IntStream.rangeClosed(1, 11).toArray());
    CyclicBarrier five = new CyclicBarrier(5);
    AtomicInteger busy = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    server.reply =
        grey -> {
          most.accumulateAndGet(busy.incrementAndGet(), Math::max);
          if (server.greys.size() > 1) {
            Assertions.assertDoesNotThrow(() -> five.await(1, TimeUnit.MINUTES));
          }
          busy.decrementAndGet();
          return CaptionServer.usual(grey);
        };
    annotate(server.flag("requests=5")).expect(0, "11 of 11");
    assertThat(most).hasValue(5);
  }

  @ParameterizedTest
  @CsvSource({
    "401, bad key key-of-***ests, correct OPENAI_API_KEY",
    "403, region, 403 (region)",
    "404, no such model, 404 (no such model)",
    "429, insufficient_quota, credit"
  })
  void whatNoClipWouldPassStopsTheJobAtOnce(int status, String words, String phrase)
      throws IOException {
    make(1, 2, 3, 4);
    server.reply = grey -> CaptionServer.Reply.error(status, words);
    assertThat(annotate(server.flag("prompt=first"), Run.MAY_FAIL).expect(1, phrase).err())
        .doesNotContain("***");
    assertThat(server.greys).hasSize(1);
    assertThat(out.resolve("columns/caption")).doesNotExist();
  }

  @Test
  void anAddressThatCannotServeIsRefusedBeforeAnyWork() throws IOException {
    make(1);
    List<FileInfo> before = files();
    annotate("--captioner=openai model=tiny url=http://127.0.0.1:" + Run.freePort())
        .expect(1, "no server answers at");
    annotate("--captioner=openai model=tiny").expect(2, "url is required");
    annotate("--captioner=openai model=tiny url=localhost:8000").expect(2, "url must look like");
    assertThat(
            annotate(
                    "--captioner=openai model=tiny url="
                        + server.url().replace("//", "//me:secret@"))
                .expect(2, "OPENAI_API_KEY")
                .err())
        .doesNotContain("secret");
    annotate(server.flag(""), "--dryRun").expect(0, "Plan: 1 clip");
    assertThat(files()).isEqualTo(before);
    assertThat(server.greys).isEmpty();
  }

  @Test
  void aServerThatFailsEveryClipIsNotAskedForAll() throws IOException {
    Run.job(
            Written.manifest(
                folder,
                IntStream.range(0, 1200)
                    .mapToObj(
                        n ->
                            "{'id':'v"
                                + n
                                + "','video':'synthetic:black?frames=1&height=8&width=8'}")
                    .toArray()),
            out,
            "--sampler=all")
        .expect(0);
    server.reply =
        grey -> {
          LockSupport.parkNanos(20_000_000);
          return CaptionServer.Reply.error(400, "bad parameters");
        };
    annotate(server.flag("requests=4")).expect(1, "100 clips in a row failed", "bad parameters");
    assertThat(server.greys).hasSizeLessThan(1200);
  }

  @Test
  void aFaultThatMayPassIsTriedAgainByTheNextRun() throws IOException {
    make(1, 2);
    server.reply =
        grey ->
            grey == 1 ? CaptionServer.Reply.error(500, "engine died") : CaptionServer.usual(grey);
    annotate(server.flag("")).expect(1, "500 (engine died)", "the same command tries them again");
    try (CaptionServer moved = new CaptionServer()) {
      annotate(moved.flag("")).expect(0, "2 of 2");
      assertThat(moved.greys).containsExactly(1);
    }
  }

  @Test
  void oldCaptionsStayUntilTheirReplacementIsWhole() throws IOException {
    make(1, 2, 3);
    annotate(server.flag("")).expect(0);
    Map<String, Object> old = written.column("caption");
    annotate(server.flag("prompt=other"))
        .expect(2, "was made by --captioner=openai model=tiny", "--overwrite");
    server.reply =
        grey ->
            grey == 2
                ? CaptionServer.Reply.error(500, "busy")
                : CaptionServer.Reply.text("new", "stop");
    annotate(server.flag("prompt=other"), "--overwrite").expect(1, "The old column stays");
    assertThat(written.verified().column("caption")).isEqualTo(old);

    server.reply = grey -> CaptionServer.Reply.text("new", "stop");
    annotate(server.flag("prompt=other"), "--overwrite").expect(0, "Plan: 1 clip");
    assertThat(written.verified().column("caption").values()).containsExactly("new", "new", "new");
    annotate(server.flag("prompt=other"), "--overwrite")
        .expect(0, "Plan: 0 clips", "has these settings already");
  }

  @Test
  void aTrialOfAnotherPromptShowsItsCaptionsAndReplacesNone() throws IOException {
    make(1, 2, 3);
    annotate(server.flag("")).expect(0);
    server.reply = grey -> CaptionServer.Reply.text("new", "stop");
    annotate(BRIGHTNESS).expect(0);
    annotate(server.flag("prompt=other"), "--overwrite", "--keep=brightness>50")
        .expect(2, "caption of 2 clips that --keep leaves out");
    annotate(server.flag("prompt=other"), "--overwrite", "--limit=1")
        .expect(0, "#c0v0p0: new", "without --limit");
    assertThat(written.column("caption").values()).containsExactly("grey 1", "grey 2", "grey 3");
    annotate(server.flag("prompt=other"), "--overwrite", "--limit=3").expect(0, "Plan: 2 clips");
    assertThat(written.column("caption").values()).containsExactly("new", "new", "new");
  }
}
