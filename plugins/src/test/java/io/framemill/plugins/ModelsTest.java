package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.framemill.spi.Clip;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The frames, times and sizes of Qwen, InternVL, LLaVA-Video and Wan. */
class ModelsTest {
  private static final Size HD = new Size(720, 1280);

  private static VideoInfo video(int frames, double rate) {
    return VideoInfo.atRate(HD, frames, rate).build();
  }

  private static VideoInfo images(int count) {
    return VideoInfo.atRate(HD, count, 30)
        .images(VideoInfo.Kind.IMAGE_LIST, java.util.Collections.nCopies(count, HD))
        .build();
  }

  private static Clip clip(String spec, VideoInfo video) throws VideoException {
    return Fixtures.clips(spec, video).get(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"qwen-vl", "qwen3-vl", "internvl"})
  void takesTheFramesOfTheLoader(String name) throws VideoException {
    List<JsonNode> cases = Fixtures.cases("models-arithmetic", name);
    assertThat(cases).hasSize(150);
    for (JsonNode golden : cases) {
      String spec = Fixtures.spec(name, golden);
      VideoInfo video = video(golden.get("frames").asInt(), golden.path("rate").asDouble(30));
      if (golden.has("reason")) {
        assertThat(Fixtures.reasonOf(() -> clip(spec, video)))
            .as("%s", golden)
            .hasToString(golden.get("reason").asText());
      } else {
        Clip clip = clip(spec, video);
        assertThat(Arrays.copyOf(clip.frames(), clip.unpaddedLength()))
            .as("%s", golden)
            .isEqualTo(new ObjectMapper().convertValue(golden.get("indices"), int[].class));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "llava-video frames=4~100~25~[0, 33, 66, 99]",
        "llava-video frames=4~2~25~[0, 0, 0, 1]",
        "llava-video force=false~51~12.5~[0, 12, 24, 36, 48]",
        "llava-video force=false frames=4~51~12.5~[0, 16, 33, 50]",
        "llava-video force=false fps=100~3~25~[0, 1, 2]",
        "wan frames=6~100~25~[0, 1, 2, 3, 4, 5]",
        "wan~8~25~[0, 1, 2, 3, 4]",
        "wan~4~25~[0]",
        "wan fps=10~14~25~[0, 2, 5, 8, 10]",
        "wan fps=50 frames=4~2~25~[0, 0, 1, 1]",
        "qwen-vl fps=3~100~30~[0, 11, 22, 33, 44, 55, 66, 77, 88, 99]",
        "qwen3-vl fps=3~100~30~[0, 11, 22, 33, 44, 55, 66, 77, 88, 99]",
        "qwen3-vl nframes=3~11~25~[0, 5, 10, 10]"
      })
  void takesTheFramesOfItsRule(String spec, int frames, double rate, String expected)
      throws VideoException {
    assertThat(clip(spec, video(frames, rate))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "qwen-vl,1",
    "qwen-vl nframes=1,9",
    "qwen-vl nframes=12,9",
    "qwen3-vl,1",
    "wan fps=1,9"
  })
  void skipsWhatIsTooShort(String spec, int frames) {
    assertThat(Fixtures.reasonOf(() -> clip(spec, video(frames, 25)))).isEqualTo(Reason.TOO_SHORT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "qwen-vl nframes=2~[0, 1, 2, 2]",
        "qwen3-vl~[0, 1, 2, 2]",
        "internvl~[0, 1, 2]",
        "llava-video~[0, 1, 2]",
        "wan~[0, 1, 2]"
      })
  void takesEveryImageOfAList(String spec, String expected) throws VideoException {
    assertThat(clip(spec, images(3))).hasToString(expected);
  }

  @Test
  void qwenIsToldTimesByFrameNumber() throws VideoException {
    VideoInfo uneven = VideoInfo.builder(HD, new double[] {0, 0.1, 0.2, 1.5}, 2).build();
    Clip clip = clip("qwen-vl nframes=2", uneven);
    assertThat(clip.modelTimestamps()).contains(new double[] {0, 1.5});
    assertThat(clip.sampleFps()).hasValue(1);
    assertThat(clip("qwen3-vl nframes=3", uneven).modelTimestamps())
        .contains(new double[] {0, 1, 1.5, 1.5});
    assertThat(clip("qwen-vl fps=4", images(3)).modelTimestamps())
        .contains(new double[] {0, 0.25, 0.5, 0.75});
  }

  @ParameterizedTest
  @CsvSource({
    "qwen-vl,18,720,1280,560x1008",
    "qwen-vl,768,720,1280,336x644",
    "qwen-vl,4,120,160,280x392",
    "qwen-vl patch=16,20,272,640,256x640",
    "qwen-vl max_pixels=120000,8,360,640,252x448",
    "qwen-vl resized_height=200 resized_width=300,6,480,640,196x308",
    "qwen3-vl,19,720,1280,704x1280",
    "qwen3-vl cap=true,10,720,1280,640x1152",
    "qwen3-vl max_pixels=600000,7,540,960,192x384",
    "qwen3-vl min_pixels=400000,4,120,160,288x384",
    "qwen3-vl,4,10,50,32x160",
    "qwen3-vl,1,720,1280,704x1280"
  })
  void qwenKeepsToItsBudget(String spec, int frames, int height, int width, String expected)
      throws VideoException {
    VideoInfo video = VideoInfo.atRate(new Size(height, width), 1, 30).build();
    Clip clip = Clip.of(new int[frames]).paddedTo(frames + frames % 2);
    assertThat(Fixtures.resize(spec, video, clip).output()).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"qwen-vl", "qwen3-vl"})
  void qwenRefusesAStrip(String name) {
    VideoInfo strip = VideoInfo.atRate(new Size(2, 402), 2, 30).build();
    assertThat(Fixtures.reasonOf(() -> Fixtures.resize(name, strip, Clip.of(0, 1))))
        .isEqualTo(Reason.BAD_GEOMETRY);
  }
}
