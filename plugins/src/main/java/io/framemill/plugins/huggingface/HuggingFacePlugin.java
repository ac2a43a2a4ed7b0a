package io.framemill.plugins.huggingface;

import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.FileFinder;
import io.framemill.spi.Parameter;
import io.framemill.spi.Spec;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the recipe, the sampler and the resize {@code huggingface} share: reading a config. */
abstract class HuggingFacePlugin extends BuiltIn {
  HuggingFacePlugin(String summary, List<Parameter<?>> parameters) {
    super("huggingface", summary, parameters.toArray(Parameter<?>[]::new));
  }

  /** Lays what was typed over the config, and that over the class's own values. */
  @Override
  public final Spec resolve(Spec typed, FileFinder files) throws IOException {
    Map<String, String> given = new LinkedHashMap<>(typed.values());
    Optional<Checkpoint> checkpoint =
        Optional.ofNullable(given.remove(Settings.CONFIG.name()))
            .map(path -> new Checkpoint(path, files));
    Optional<Processor> named =
        Optional.ofNullable(given.get(Settings.PROCESSOR.name())).map(Settings.PROCESSOR::parse);
    Processor processor;
    Map<String, String> saved = Map.of();
    if (checkpoint.isPresent()) {
      ProcessorConfig config = checkpoint.get().config();
      processor = named.isPresent() ? named.get() : checkpoint.get().processor(config);
      saved = config.settingsOf(processor, given.keySet());
    } else {
      processor = named.orElseThrow(HuggingFacePlugin::noProcessor);
    }
    Map<String, String> base = Settings.over(processor.defaults(), saved);
    String count = given.getOrDefault(Settings.NUM_FRAMES.name(), Settings.ALL);
    if (processor.frames() == FrameRule.WITHIN_MARGINS && !count.equals(Settings.ALL)) {
      // To SmolVLM, that field is the most to take at its rate.
      given.remove(Settings.NUM_FRAMES.name());
      given.put(Settings.MAX_FRAMES.name(), count);
      base.remove(Settings.NUM_FRAMES.name());
    }
    base.keySet().retainAll(Settings.names(parameters()));
    return new Spec(name(), Settings.over(base, given)).with(Settings.PROCESSOR.name(), processor);
  }

  static Processor processor(Arguments arguments) {
    if (arguments.find(Settings.CONFIG).isPresent()) {
      throw new IllegalArgumentException(
          "config is read once for a whole job; give it in --recipe");
    }
    return arguments.find(Settings.PROCESSOR).orElseThrow(HuggingFacePlugin::noProcessor);
  }

  /** Returns the values that are given for this plugin's rule. */
  final Map<String, String> settings(Arguments arguments) {
    Map<String, String> settings = new LinkedHashMap<>(arguments.forwardTo(this).values());
    settings.remove(Settings.PROCESSOR.name());
    return settings;
  }

  private static IllegalArgumentException noProcessor() {
    return new IllegalArgumentException(
        "name a checkpoint's folder with config=, or a class with processor=");
  }
}
