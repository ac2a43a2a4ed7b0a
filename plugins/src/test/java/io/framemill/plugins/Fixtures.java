package io.framemill.plugins;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.framemill.spi.Arguments;
import io.framemill.spi.Blob;
import io.framemill.spi.Clip;
import io.framemill.spi.Plan;
import io.framemill.spi.Plugin;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The test files, and short ways to call plugins. */
public final class Fixtures {
  public static final Path RESOURCES = Path.of("src/test/resources").toAbsolutePath();

  private Fixtures() {}

  public static JsonNode golden(String name) {
    try {
      return new ObjectMapper().readTree(RESOURCES.resolve("golden/" + name + ".json").toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<JsonNode> cases(String file, String key) {
    return StreamSupport.stream(golden(file).get(key).spliterator(), false).toList();
  }

  /** Returns a plugin's spec with the parameters of a golden case. */
  public static String spec(String name, JsonNode golden) {
    return name
        + golden.path("params").properties().stream()
            .map(value -> " " + value.getKey() + "=" + value.getValue().asText())
            .collect(joining());
  }

  public static List<Path> files(String folder) {
    try (Stream<Path> files = Files.list(RESOURCES.resolve(folder))) {
      return files.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Source source(Path file) {
    return new Source.File(Blob.of(file));
  }

  public static Path video(String name) {
    return RESOURCES.resolve("videos").resolve(name);
  }

  public static <P extends Plugin> P plugin(Class<P> kind, String name) {
    return ServiceLoader.load(kind).stream()
        .map(ServiceLoader.Provider::get)
        .filter(plugin -> plugin.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  public static Plan plan(String spec, VideoInfo video, long seed) throws VideoException {
    SamplerFactory factory = plugin(SamplerFactory.class, Spec.parse(spec).name());
    return factory
        .create(Arguments.of(factory.parameters(), Spec.parse(spec).values()))
        .plan(video, new SplittableRandom(seed));
  }

  public static List<Clip> clips(String spec, VideoInfo video) throws VideoException {
    return ((Plan.Fixed) plan(spec, video, 0)).clips();
  }

  public static Resize resize(String spec, VideoInfo video, Clip clip) throws VideoException {
    ResizerFactory factory = plugin(ResizerFactory.class, Spec.parse(spec).name());
    return factory
        .create(Arguments.of(factory.parameters(), Spec.parse(spec).values()))
        .plan(video, clip);
  }

  /** Returns the RGB of some frames. */
  public static List<RgbImage> pictures(Video video, int... frames)
      throws VideoException, IOException {
    List<RgbImage> pictures = new ArrayList<>();
    video.read(
        frames,
        (index, frame) -> pictures.add(RgbImage.packed(frame.size(), frame.rgb().toBytes())));
    return pictures;
  }

  public static List<ByteBuffer> bytes(Video video, int... frames)
      throws VideoException, IOException {
    return pictures(video, frames).stream().map(RgbImage::data).toList();
  }

  public static int[] all(Video video) {
    return IntStream.range(0, video.info().frameCount()).toArray();
  }

  public static Reason reasonOf(org.assertj.core.api.ThrowableAssert.ThrowingCallable work) {
    VideoException verdict = catchThrowableOfType(VideoException.class, work);
    assertThat(verdict).as("a verdict").isNotNull();
    return verdict.reason();
  }
}
