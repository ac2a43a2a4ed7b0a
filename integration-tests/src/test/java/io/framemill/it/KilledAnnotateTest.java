package io.framemill.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An {@code annotate} in a bucket that does not come to its end. */
class KilledAnnotateTest extends AnnotatedJobs {
  private static final String BUCKET = "s3://bkt/out";

  @AutoClose private final CaptionServer server = new CaptionServer();
  @AutoClose private final FakeS3 s3 = new FakeS3();
  private final Written stored = s3.dataset("out");

  KilledAnnotateTest() throws IOException {}

  private void store(int... greys) throws IOException {
    greys(greys);
    Run.job(in, BUCKET, CLIPS, s3.flag()).expect(0);
  }

  /** Has the server keep one clip waiting, and answer all others unless it comes first. */
  private CompletableFuture<Boolean> holdTheFifthRequest() {
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    server.reply =
        grey -> {
          if (server.greys.indexOf(grey) == 4) {
            released.join();
          }
          return CaptionServer.usual(grey);
        };
    return released;
  }

  @Test
  void killedOnFlinkItPaysAgainOnlyForWhatWasUnderWay() throws Exception {
    store(IntStream.rangeClosed(1, 12).toArray());
    CompletableFuture<Boolean> released = holdTheFifthRequest();
    Path model =
        OnnxModels.mean(folder.resolve("mean.onnx"), List.of(OnnxModels.ANY, 3, 16, 16), 1, 2, 3);
    Object[] words = {
      "annotate",
      BUCKET,
      s3.flag(),
      server.flag(""),
      "--measure=onnx name=level model=" + model,
      "--runner=FlinkRunner"
    };
    Process first =
        Run.java(Main.class.getName(), words)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      Run.await("all other captions", () -> !first.isAlive() || captionsSoFar() == 11);
      assertThat(first.isAlive()).isTrue();
    } finally {
      first.destroyForcibly().waitFor();
      released.complete(true);
    }

    Run.of(words).expect(0, "Plan: 1 clip", "level: 12 of 12", "caption: 12 of 12");
    assertThat(server.greys).hasSize(13);
    assertThat(stored.verified().column("caption"))
        .hasSize(12)
        .allSatisfy(
            (video, text) -> assertThat(text).isEqualTo("grey " + video.replace(".y4m", "")));
    assertThat(stored.column("level")).hasSize(12);
    assertThat(s3.objects.keySet()).noneMatch(key -> key.contains("attempts"));
  }

  private int captionsSoFar() {
    try {
      return stored.column("caption").size();
    } catch (IOException e) {
      // A file was replaced while it was read.
      return 0;
    }
  }

  @Test
  void killedAtAnyStepOfAnOverwriteItShowsOneWholeColumnOrNone() throws IOException {
    store(1, 2, 3);
    Run.of("annotate", BUCKET, s3.flag(), server.flag("")).expect(0);
    server.reply = grey -> CaptionServer.Reply.text("new", "stop");
    List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
    s3.afterChange = () -> states.add(new TreeMap<>(s3.objects));
    Object[] flags = {server.flag("prompt=other"), "--overwrite"};
    Run.of("annotate", BUCKET, s3.flag(), flags).expect(0);

    for (Map<String, FakeS3.Stored> state : states) {
      Path killed = FakeS3.restore(state, folder).resolve("out");
      if (Run.of("verify", killed).status() == 0) {
        assertThat(List.copyOf(Written.at(killed).column("caption").values()))
            .isIn(List.of("grey 1", "grey 2", "grey 3"), List.of("new", "new", "new"));
      } else {
        Run.of("export", killed, folder.resolve("clips")).expect(1, "stopped while it replaced");
      }
      Run.of("annotate", killed, flags).expect(0);
      assertThat(Written.at(killed).verified().column("caption").values())
          .containsExactly("new", "new", "new");
    }
  }

  @Test
  void aRunThatTakesTheTurnStopsIt() throws Exception {
    store(1, 2, 3, 4, 5);
    CompletableFuture<Boolean> released = holdTheFifthRequest();
    CompletableFuture<Run> annotating =
        CompletableFuture.supplyAsync(
            () -> Run.of("annotate", BUCKET, s3.flag(), server.flag("")),
            task -> new Thread(task).start());
    Run.await("all other captions", () -> captionsSoFar() == 4);
    Files.write(in.resolve(server.greys.get(4) + ".y4m"), Packed.grey(9, 4));
    Run.job(in, BUCKET, CLIPS, s3.flag(), "--refresh").expect(0);
    released.complete(true);

    annotating.get().expect(1, "another run has started");
    assertThat(stored.verified().column("caption")).hasSize(4);
  }
}
