package io.framemill.internal.settings;

import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The specs that the flags give, before a recipe has filled in the rest.
 *
 * @param keptDefaults values that the sampler of this name takes where its spec gives none
 */
public record RecipeSpec(
    @Nullable Spec recipe,
    @Nullable Spec sampler,
    @Nullable Spec resize,
    Map<String, String> tensor,
    @Nullable Spec keptDefaults)
    implements Serializable {
  Spec withKeptDefaults(Spec chosen) {
    if (keptDefaults == null || !keptDefaults.name().equals(chosen.name())) {
      return chosen;
    }
    Map<String, String> values = new LinkedHashMap<>(chosen.values());
    keptDefaults.values().forEach(values::putIfAbsent);
    return new Spec(chosen.name(), values);
  }
}
