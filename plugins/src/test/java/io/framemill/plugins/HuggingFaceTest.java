package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.plugins.huggingface.Processor;
import io.framemill.plugins.kernel.ThroughSize;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Clip;
import io.framemill.spi.FileFinder;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recipe {@code huggingface}, against the answers that make_processors.py has saved. */
class HuggingFaceTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final RecipeFactory RECIPE = Fixtures.plugin(RecipeFactory.class, "huggingface");
  private static final String VIDEO_MAE = "{'video_processor_type': 'VideoMAEVideoProcessor'";

  private static final FileFinder FILES =
      location -> Optional.of(Path.of(location)).filter(Files::isRegularFile).map(Blob::of);

  @TempDir Path folder;

  private void write(String name, String json) throws IOException {
    Files.writeString(folder.resolve(name), json.replace('\'', '"'));
  }

  private Spec resolved(String words) throws IOException {
    return RECIPE.resolve(Spec.parse("huggingface config='" + folder + "' " + words), FILES);
  }

  private Recipe recipe(String words) throws IOException {
    return RECIPE.create(Arguments.of(RECIPE.parameters(), resolved(words).values()));
  }

  @Test
  void takesTheFramesAndSizesOfEachProcessor() throws IOException, VideoException {
    Set<String> classes = new HashSet<>();
    Recipe recipe = null;
    for (String line : Files.readAllLines(Fixtures.RESOURCES.resolve("golden/processors.jsonl"))) {
      JsonNode golden = JSON.readTree(line);
      if (golden.has("config")) {
        classes.add(golden.at("/config/video_processor_type").asText());
        write("video_preprocessor_config.json", golden.get("config").toString());
        recipe = recipe("");
      } else {
        JsonNode video = ((ObjectNode) golden).remove("video");
        Size size = new Size(video.get(2).asInt(), video.get(3).asInt());
        assertThat(
                answer(
                    recipe,
                    VideoInfo.atRate(size, video.get(0).asInt(), video.get(1).asDouble()).build()))
            .as("%s; %s; %s", recipe.sampler(), recipe.resize(), video)
            .isEqualTo(golden.toString());
      }
    }
    assertThat(classes).hasSize(Processor.values().length);
  }

  private static String answer(Recipe recipe, VideoInfo video) throws IOException {
    Map<String, Object> answer = new LinkedHashMap<>();
    try {
      Clip clip = Fixtures.clips(recipe.sampler().toString(), video).get(0);
      Resize resize = Fixtures.resize(recipe.resize().toString(), video, clip);
      int[] frames = Arrays.copyOf(clip.frames(), clip.unpaddedLength());
      Size scaled =
          resize.kernel() instanceof ThroughSize twice ? twice.between() : resize.scaled();
      answer.put("count", frames.length);
      answer.put("last", Arrays.copyOfRange(frames, Math.max(0, frames.length - 4), frames.length));
      answer.put("sum", Arrays.stream(frames).asLongStream().sum());
      answer.put("scaled", List.of(scaled.height(), scaled.width()));
      answer.put("corner", List.of(resize.views().get(0).top(), resize.views().get(0).left()));
      answer.put("output", List.of(resize.output().height(), resize.output().width()));
    } catch (VideoException e) {
      answer.put("refused", true);
    }
    return JSON.writeValueAsString(answer);
  }

  @Test
  void looksInTheFilesInTheOrderOfTransformers() throws IOException {
    write(
        "preprocessor_config.json",
        "{'image_processor_type': 'Qwen2VLImageProcessorFast', 'max_pixels': 9000}");
    write("processor_config.json", "{'processor_class': 'Any'}");
    assertThat(resolved("").toString())
        .contains("Qwen2VLVideoProcessor", "max_pixels=9000", "num_frames=all");
    write("video_preprocessor_config.json", "\uFEFF" + VIDEO_MAE + "}");
    assertThat(resolved("").values())
        .containsEntry("processor", "VideoMAEVideoProcessor")
        .doesNotContainKey("config");
    Spec ofImages = new Spec("huggingface", Map.of("config", folder + "/preprocessor_config.json"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RECIPE.resolve(ofImages, FILES))
        .withMessageContaining("is for images");
    write(
        "processor_config.json",
        "{'video_processor': {'video_processor_type': 'Gemma4VideoProcessor'}}");
    assertThat(resolved("").values()).containsEntry("num_frames", "32");
  }

  @Test
  void anOlderCheckpointHasTheProcessorOfItsModel() throws IOException {
    write("preprocessor_config.json", "{'size': 200, 'resample': 2}");
    write("config.json", "{'model_type': 'timesformer'}");
    assertThat(resolved("").toString()).contains("TimesformerVideoProcessor", "shortest_edge=200");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      value = {
        "VideoMAE~'num_frames': 3~num_frames=2~[0, 50] 224x224",
        "VideoMAE~'do_sample_frames': true, 'num_frames': 3~fps=0.5 size=40x60 crop_size=30~[0, 50]"
            + " 30x30",
        "LlavaOnevision~'do_center_crop': false~num_frames=1 crop_size=50x70~[0] 50x70",
        "Qwen3VL~'num_frames': 3, 'fps': 2~max_pixels=200000~[0, 50, 99, 99] 192x320",
        "SmolVLM~'fps': 0.5, 'num_frames': 64, 'do_sample_frames': false~num_frames=3~[25, 75]"
            + " 364x364",
        "SmolVLM~'do_sample_frames': false~num_frames=3~[0, 49, 99] 364x364",
        "VJEPA2~'resample': 0~num_frames=1 crop_size=64 kernel=pillow-nearest~[0] 64x64"
      })
  void parametersOverrideFields(String kind, String fields, String words, String expected)
      throws IOException, VideoException {
    write(
        "preprocessor_config.json",
        "{'video_processor_type': '" + kind + "VideoProcessor', " + fields + "}");
    VideoInfo video = VideoInfo.atRate(new Size(720, 1280), 100, 25).build();
    Recipe recipe = recipe(words);
    Clip clip = Fixtures.clips(recipe.sampler().toString(), video).get(0);
    assertThat(clip + " " + Fixtures.resize(recipe.resize().toString(), video, clip).output())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      value = {
        "{'video_processor_type': 'NextYearVideoProcessor'}~NextYearVideoProcessor, which is not"
            + " known",
        "{'video_processor_type': 'Ernie4_5_VLMoeVideoProcessor'}~draws times",
        "{'size': 3}~Qwen2VLVideoProcessor",
        VIDEO_MAE + ", 'do_flip': true, 'skip': null}~has do_flip, which",
        VIDEO_MAE + ", 'resample': 4}~resample 4",
        VIDEO_MAE + ", 'size': {'max_height': 4, 'max_width': 4}}~max_height",
        VIDEO_MAE + ", 'do_sample_frames': true, 'fps': -1}~fps must be",
        "<html>~no JSON object"
      })
  void refusesByName(String json, String cause) throws IOException {
    write("preprocessor_config.json", json);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resolved(""))
        .withMessageContainingAll("preprocessor_config.json", cause);
  }

  @Test
  void refusesAParameterThatWouldDoNothing() throws IOException {
    write("preprocessor_config.json", VIDEO_MAE + "}");
    String sampler = recipe("max_frames=8").sampler().toString();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fixtures.clips(sampler, VideoInfo.atRate(new Size(9, 9), 9, 9).build()))
        .withMessageContaining("no use for max_frames");
  }
}
