package io.framemill.plugins;

import static io.framemill.plugins.Fixtures.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.framemill.spi.Clip;
import io.framemill.spi.Plan;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The frames and sizes that the models' own loaders give. */
class GoldenTest {
  /** Returns, from a case, what is compared with one of its fields. */
  @FunctionalInterface
  private interface Computation {
    Object on(JsonNode golden) throws VideoException;
  }

  private static Stream<DynamicTest> check(
      String file, String key, String field, Computation computation) {
    return Fixtures.cases(file, key).stream()
        .map(
            golden ->
                dynamicTest(
                    key,
                    () -> {
                      if (golden.has("reason")) {
                        assertThat(Fixtures.reasonOf(() -> computation.on(golden)))
                            .as("%s", golden)
                            .hasToString(golden.get("reason").asText());
                      } else {
                        assertThat(new ObjectMapper().writeValueAsString(computation.on(golden)))
                            .as("%s", golden)
                            .isEqualTo(golden.get(field).toString());
                      }
                    }));
  }

  private static VideoInfo video(JsonNode golden) {
    Size size = new Size(golden.path("height").asInt(64), golden.path("width").asInt(64));
    double rate = golden.path("source_fps").asDouble(30);
    return VideoInfo.atRate(size, golden.path("source_frames").asInt(1), rate).build();
  }

  private static List<int[]> frames(String spec, JsonNode golden) throws VideoException {
    return Fixtures.clips(spec, video(golden)).stream().map(Clip::frames).toList();
  }

  private static int[] sides(String spec, JsonNode golden, Clip clip) throws VideoException {
    Size size = Fixtures.resize(spec, video(golden), clip).output();
    return new int[] {size.height(), size.width()};
  }

  private static Clip paddedClip(JsonNode golden) {
    int frames = golden.get("frames").asInt();
    int factor = golden.path("params").path("frame_factor").asInt(2);
    return Clip.of(new int[frames]).paddedTo((frames + factor - 1) / factor * factor);
  }

  private static String buckets(JsonNode golden) {
    return "cogvideox-buckets buckets="
        + golden
            .get("buckets")
            .toString()
            .replace("],[", ";")
            .replace(",", "x")
            .replaceAll("[\\[\\]]", "")
            .replace(";", ",");
  }

  @TestFactory
  Stream<DynamicTest> mingV1Frames() {
    return check(
        "sampling",
        "ming_v1",
        "indices",
        golden -> {
          Clip clip = Fixtures.clips(spec("ming-v1", golden), video(golden)).get(0);
          return Arrays.copyOf(clip.frames(), clip.unpaddedLength());
        });
  }

  @TestFactory
  Stream<DynamicTest> mingV2Candidates() {
    return check(
        "sampling",
        "ming_v2_candidates",
        "indices",
        golden ->
            ((Plan.ByContent) Fixtures.plan(spec("ming-v2", golden), video(golden), 0))
                .candidates()
                .frames());
  }

  @TestFactory
  Stream<DynamicTest> vjepaClips() {
    return Stream.concat(
        check("sampling", "vjepa2", "clips", golden -> frames(spec("vjepa2", golden), golden)),
        check(
            "sampling",
            "vjepa2_dense",
            "clips",
            golden -> frames(spec("vjepa2-dense", golden), golden)));
  }

  @TestFactory
  Stream<DynamicTest> cogVideoClips() {
    return Stream.of(
            check(
                "sampling",
                "cogvideox",
                "indices",
                golden -> frames("cogvideox frames=" + golden.get("frames"), golden).get(0)),
            check(
                "sampling",
                "cogvideox_buckets",
                "indices",
                golden -> frames(buckets(golden), golden).get(0)),
            check(
                "sampling",
                "cogvideox_buckets",
                "size",
                golden -> sides(buckets(golden), golden, Clip.of(0))))
        .flatMap(tests -> tests);
  }

  @TestFactory
  Stream<DynamicTest> sizes() {
    return Stream.of(
            check(
                "geometry",
                "smart_resize",
                "size",
                golden -> sides(spec("smart", golden), golden, Clip.of(0))),
            check(
                "geometry",
                "ming_v1",
                "size",
                golden -> sides(spec("ming-v1", golden), golden, paddedClip(golden))),
            check(
                "geometry",
                "ming_v2",
                "size",
                golden -> sides(spec("ming-v2", golden), golden, paddedClip(golden))))
        .flatMap(tests -> tests);
  }

  @Test
  void vjepaStepForARate() throws VideoException {
    for (JsonNode golden : Fixtures.cases("sampling", "vjepa2_step_for_fps")) {
      VideoInfo video =
          VideoInfo.atRate(new Size(2, 2), 1000, golden.get("source_fps").asDouble()).build();
      String spec = "vjepa2-dense frames=1 fps=" + golden.get("fps");
      if (golden.path("step").asInt() == 0) {
        assertThat(Fixtures.reasonOf(() -> Fixtures.clips(spec, video)))
            .isEqualTo(Reason.BAD_PARAMS);
      } else {
        assertThat(Fixtures.clips(spec, video).get(1).frames())
            .containsExactly(golden.get("step").asInt());
      }
    }
  }
}
