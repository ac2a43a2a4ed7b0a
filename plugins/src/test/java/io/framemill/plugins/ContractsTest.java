package io.framemill.plugins;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.framemill.plugins.huggingface.Processor;
import io.framemill.spi.Blob;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Source;
import io.framemill.spi.testing.DecoderContract;
import io.framemill.spi.testing.ExtractorContract;
import io.framemill.spi.testing.MeasureContract;
import io.framemill.spi.testing.SamplerContract;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The built-in plugins pass the tests that a third party's inherit. */
class ContractsTest {
  private abstract static class OfSampler extends SamplerContract {
    private final String name;
    private final List<String> settings;

    OfSampler(String name, String... settings) {
      this.name = name;
      this.settings = List.of(settings);
    }

    @Override
    protected SamplerFactory factory() {
      return Fixtures.plugin(SamplerFactory.class, name);
    }

    @Override
    protected List<String> settings() {
      return settings;
    }
  }

  private abstract static class OfDecoder extends DecoderContract {
    private final String name;
    private final List<Source> sources;

    OfDecoder(String name, Source... sources) {
      this.name = name;
      this.sources = List.of(sources);
    }

    @Override
    protected DecoderFactory factory() {
      return Fixtures.plugin(DecoderFactory.class, name);
    }

    @Override
    protected List<Source> sources() {
      return sources;
    }
  }

  private static Source[] videos() {
    return Stream.of(
            "sound/h264.mp4",
            "sound/vp9.webm",
            "sound/av1.webm",
            "sound/mpeg2.ts",
            "special/turned-90.mp4",
            "../audio/opus.mp4")
        .map(Fixtures::video)
        .map(Fixtures::source)
        .toArray(Source[]::new);
  }

  @TestFactory
  Stream<DynamicTest> everySampler() {
    Map<String, List<String>> settings =
        Map.of(
            "huggingface",
            Arrays.stream(Processor.values()).map(it -> "processor=" + it).toList(),
            "indices",
            List.of("at=0,2,2"),
            "shots",
            List.of(
                "",
                "frames=5 fps=10 per_shot=all",
                "frames=3 fps=90 detector=content",
                "frames=1 detector=none"),
            "ming-v1",
            List.of("", "sample=random", "sample=uniform nframes=5 frame_factor=3"),
            "ming-v2",
            List.of("", "slice=::-1", "max_fps=30 max_interval=0.1"),
            "vjepa2",
            List.of("", "clips=3 overlap=true", "clips=4 random=true fps=10"));
    return ServiceLoader.load(SamplerFactory.class).stream()
        .map(provider -> provider.get().name())
        .flatMap(
            name ->
                testsOf(
                    name,
                    SamplerContract.class,
                    new OfSampler(
                        name, settings.getOrDefault(name, List.of("")).toArray(String[]::new)) {}));
  }

  @TestFactory
  Stream<DynamicTest> everyMeasure() {
    return ServiceLoader.load(MeasureFactory.class).stream()
        .flatMap(
            provider ->
                testsOf(
                    provider.get().name(),
                    ExtractorContract.class,
                    new MeasureContract() {
                      @Override
                      protected MeasureFactory factory() {
                        return provider.get();
                      }
                    }));
  }

  private static <C> Stream<DynamicTest> testsOf(String name, Class<C> kind, C contract) {
    return Arrays.stream(kind.getDeclaredMethods())
        .filter(method -> method.isAnnotationPresent(Test.class))
        .map(
            method ->
                dynamicTest(
                    name + " " + method.getName(),
                    () ->
                        org.junit.platform.commons.support.ReflectionSupport.invokeMethod(
                            method, contract)));
  }

  @Nested
  class Enlargement extends ExtractorContract {
    @Override
    protected ExtractorFactory factory() {
      return Fixtures.plugin(ExtractorFactory.class, "enlargement");
    }
  }

  @Nested
  class Loudness extends ExtractorContract {
    @Override
    protected ExtractorFactory factory() {
      return Fixtures.plugin(ExtractorFactory.class, "loudness");
    }
  }

  @Nested
  class Ffmpeg extends OfDecoder {
    Ffmpeg() {
      super("ffmpeg", videos());
    }
  }

  @Nested
  class JavaCv extends OfDecoder {
    JavaCv() {
      super("javacv", videos());
    }
  }

  @Nested
  class Images extends OfDecoder {
    Images() {
      super(
          "images",
          new Source.Folder(Fixtures.files("images").stream().map(Blob::of).toList()),
          Fixtures.source(Fixtures.files("images").get(0)));
    }
  }

  @Nested
  class Synthetic extends OfDecoder {
    Synthetic() {
      super(
          "synthetic",
          new Source.Named("synthetic:noise?frames=9&height=5&width=7"),
          new Source.Named("synthetic:black?frames=1"));
    }
  }
}
