package io.framemill.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Added columns, while their dataset changes. */
class CarryOverTest extends AnnotatedJobs {
  private static final int[] MANY = IntStream.rangeClosed(1, 12).toArray();

  @ParameterizedTest
  @ValueSource(strings = {"--format=parquet", "--format=tfrecord", "--encoding=mp4"})
  void aValueStaysWhileItsFramesDo(String flag) throws IOException {
    greys(MANY);
    run(flag).expect(0);
    annotate(BRIGHTNESS).expect(0);
    Map<String, Object> expected = written.column("brightness");

    Files.writeString(in.resolve("1.txt"), "new text");
    Files.writeString(
        in.resolve("2.y4m"),
        new String(Packed.grey(2, 4), ISO_8859_1).replace("C444", "C444 Xsame"),
        ISO_8859_1);
    Files.write(in.resolve("3.y4m"), Packed.grey(9, 4));
    Files.delete(in.resolve("4.y4m"));
    run(flag, "--refresh", "--prune").expect(0, "new frames for 2 videos", "lose 2 values");
    expected.keySet().removeAll(List.of("3.y4m", "4.y4m"));
    assertThat(written.verified().column("brightness")).isEqualTo(expected);

    annotate(BRIGHTNESS).expect(0, "Plan: 1 clip");
    assertThat(written.column("brightness")).containsEntry("3.y4m", expected.get("9.y4m"));
  }

  @Test
  void aValueFollowsItsClipIntoAnotherShardAndFormat() throws IOException {
    make(MANY);
    annotate("--measure=brightness,motion").expect(0);
    Map<String, Object> all = written.column("brightness");
    Files.delete(Path.of(written.shards().get(0).location()));
    run().expect(0);
    assertThat(written.verified().column("brightness")).isEqualTo(all);

    run("--overwrite", "--format=webdataset", "--measure=motion", "--keep=brightness>30").expect(0);
    all.remove("1.y4m");
    assertThat(written.verified().column("brightness")).isEqualTo(all);
    assertThat(out.resolve("columns/motion")).doesNotExist();

    run("--overwrite", "--resize=fixed height=32 width=32").expect(0, "lose 11 values");
    assertThat(out.resolve("columns")).isEmptyDirectory();
  }

  @Test
  void costlyValuesWaitForTheirClipsToComeBack() throws IOException {
    make(1, 2, 3);
    try (CaptionServer server = new CaptionServer()) {
      annotate(server.flag("")).expect(0);
    }
    annotate("--from=" + Files.writeString(folder.resolve("a.csv"), "id,deleted\n2.y4m#c0v0p0,1"))
        .expect(0);
    run("--overwrite", "--encoding=png").expect(0, "lose 4 values", "come back");
    assertThat(written.verified().column("caption")).isEmpty();
    run("--overwrite", "--limit=1").expect(0);
    assertThat(written.column("caption")).containsOnlyKeys("1.y4m");

    run().expect(0);
    assertThat(written.verified().column("caption").values())
        .containsExactly("grey 1", "grey 2", "grey 3");
    assertThat(export().captions()).containsOnlyKeys("1.y4m", "3.y4m");
    assertThat(out.resolve("columns/caption/aside")).isEmptyDirectory();
  }

  @Test
  void filesThatWereLeftBehindAreNeverPassedOver() throws IOException {
    make(1, 2);
    annotate(BRIGHTNESS).expect(0);
    Path aside = Files.move(out.resolve("columns"), folder.resolve("aside"));
    Files.writeString(in.resolve("1.txt"), "new text");
    run("--refresh").expect(0);
    Files.move(aside, out.resolve("columns"));

    for (Run refused :
        List.of(
            Run.of("verify", out),
            annotate(BRIGHTNESS),
            Run.of("export", out, folder.resolve("clips")))) {
      refused.expect(1, "belongs to no shard", "--retryFailed");
    }
    run("--retryFailed").expect(0);
    assertThat(written.verified().column("brightness")).hasSize(2);
  }

  @Test
  void aRefreshThatIsKilledAtAnyStepLosesNoValue() throws IOException {
    greys(1, 2, 3);
    try (FakeS3 s3 = new FakeS3()) {
      Run.job(in, "s3://bkt/out", CLIPS, s3.flag()).expect(0);
      Run.of("annotate", "s3://bkt/out", BRIGHTNESS, s3.flag()).expect(0);
      Files.writeString(in.resolve("1.txt"), "new text");
      Files.write(in.resolve("2.y4m"), Packed.grey(9, 4));
      List<Map<String, FakeS3.Stored>> states = new ArrayList<>();
      s3.afterChange = () -> states.add(new TreeMap<>(s3.objects));
      Run.job(in, "s3://bkt/out", CLIPS, s3.flag(), "--refresh").expect(0);

      for (Map<String, FakeS3.Stored> state : states.subList(states.size() - 8, states.size())) {
        Path killed = FakeS3.restore(state, folder).resolve("out");
        Run.job(in, killed, CLIPS, "--refresh").expect(0);
        assertThat(Written.at(killed).verified().column("brightness"))
            .isEqualTo(Map.of("1.y4m", 20.0, "3.y4m", 60.0));
      }
    }
  }
}
