package io.framemill.spi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A sampler, a resize and a tensor format that together give what one model expects. */
public final class Recipe {
  private static final List<String> FLAGS =
      List.of("encoding", "cropBorders", "measure", "keep", "sidecars");

  private final Spec sampler;
  private final Spec resize;
  private final Map<String, String> tensor;
  private final @Nullable Conditioning conditioning;
  private final @Nullable SoundFormat audio;
  private final Map<String, String> flags;

  private Recipe(
      Spec sampler,
      Spec resize,
      Map<String, String> tensor,
      @Nullable Conditioning conditioning,
      @Nullable SoundFormat audio,
      Map<String, String> flags) {
    this.sampler = sampler;
    this.resize = resize;
    this.tensor = tensor;
    this.conditioning = conditioning;
    this.audio = audio;
    this.flags = flags;
  }

  /** Returns a recipe of any loaded sampler and resizer, with {@code uint8} {@code THWC} output. */
  public static Recipe of(Spec sampler, Spec resize) {
    return new Recipe(sampler, resize, Map.of(), null, null, Map.of());
  }

  /** Returns this recipe with one key of {@code --tensor} set, such as {@code layout}. */
  public Recipe withTensor(String key, String value) {
    Map<String, String> changed = new LinkedHashMap<>(tensor);
    changed.put(key, value);
    return new Recipe(
        sampler, resize, Collections.unmodifiableMap(changed), conditioning, audio, flags);
  }

  /** Returns this recipe with extra tensors beside each clip. */
  public Recipe withConditioning(Conditioning extras) {
    return new Recipe(sampler, resize, tensor, extras, audio, flags);
  }

  /** Returns this recipe with each clip's sound, as {@code --audio} stores it. */
  public Recipe withAudio(SoundFormat format) {
    return new Recipe(sampler, resize, tensor, conditioning, format, flags);
  }

  /**
   * Returns this recipe with a value for a flag of the job, which users can still override. Their
   * measures and rules are added to the recipe's.
   *
   * @param name {@code encoding}, {@code cropBorders}, {@code measure}, {@code keep} or {@code
   *     sidecars}
   */
  public Recipe withFlag(String name, String value) {
    if (!FLAGS.contains(name)) {
      throw new IllegalArgumentException("a recipe can set only " + FLAGS + ", not " + name);
    }
    Map<String, String> changed = new LinkedHashMap<>(flags);
    changed.put(name, value);
    return new Recipe(
        sampler, resize, tensor, conditioning, audio, Collections.unmodifiableMap(changed));
  }

  /** Returns the sampler's spec. */
  public Spec sampler() {
    return sampler;
  }

  /** Returns the resizer's spec. */
  public Spec resize() {
    return resize;
  }

  /** Returns the keys of {@code --tensor} that this recipe sets. */
  public Map<String, String> tensor() {
    return tensor;
  }

  /** Returns what makes the extra tensors, if there are any. */
  public Optional<Conditioning> conditioning() {
    return Optional.ofNullable(conditioning);
  }

  /** Returns the form in which it stores sound, if it does. */
  public Optional<SoundFormat> audio() {
    return Optional.ofNullable(audio);
  }

  /** Returns the other flags that it sets, by name. */
  public Map<String, String> flags() {
    return flags;
  }
}
