package io.framemill.internal.settings;

import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code --audio} asks for.
 *
 * @param required whether a video without sound is skipped
 */
public record Audio(SoundFormat format, boolean required) implements Serializable {
  public static final SoundFormat USUAL = new SoundFormat(16_000, 1);
  private static final Parameter<Integer> RATE =
      Parameter.of("rate", "samples a second, such as 16000", Integer::valueOf, "").optional();
  private static final Parameter<Integer> CHANNELS =
      Parameter.of("channels", "a number, such as 2", Integer::valueOf, "").optional();
  private static final Parameter<Boolean> REQUIRED = Parameter.flag("required", "");

  /**
   * Lays the flag over a recipe's format.
   *
   * @param flag {@code key=value} words, true or false; empty if it is not given
   * @throws IllegalArgumentException if it has another form
   */
  public static Optional<Audio> of(String flag, Optional<SoundFormat> ofRecipe) {
    if (flag.isEmpty() ? ofRecipe.isEmpty() : flag.equalsIgnoreCase("false")) {
      return Optional.empty();
    }
    Map<String, String> words = flag.equalsIgnoreCase("true") ? Map.of() : Spec.parseWords(flag);
    Arguments given = PluginInstance.check("its value", List.of(RATE, CHANNELS, REQUIRED), words);
    SoundFormat base = ofRecipe.orElse(USUAL);
    return Optional.of(
        new Audio(
            new SoundFormat(
                given.find(RATE).orElse(base.rate()), given.find(CHANNELS).orElse(base.channels())),
            given.get(REQUIRED)));
  }

  @Override
  public String toString() {
    return "rate=" + format.rate() + " channels=" + format.channels() + " required=" + required;
  }
}
