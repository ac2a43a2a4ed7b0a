package io.framemill.internal.settings;

import io.framemill.internal.plugin.Catalog;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The specs that the flags give, before a recipe has filled in the rest.
 *
 * @param keptDefaults values that the sampler of this name takes where its spec gives none
 * @param kernel see {@link Defaults}
 */
public record RecipeSpec(
    @Nullable Spec recipe,
    @Nullable Spec sampler,
    @Nullable Spec resize,
    Map<String, String> tensor,
    @Nullable Spec keptDefaults,
    String kernel)
    implements Serializable {
  private static final String KERNEL = "kernel";

  Spec withKeptDefaults(Spec chosen) {
    if (keptDefaults == null || !keptDefaults.name().equals(chosen.name())) {
      return chosen;
    }
    Map<String, String> values = new LinkedHashMap<>(chosen.values());
    keptDefaults.values().forEach(values::putIfAbsent);
    return new Spec(chosen.name(), values);
  }

  /** Gives a resize the default kernel, if it would otherwise take {@code auto}. */
  Spec withKernel(Spec chosen, Catalog catalog) {
    boolean takesAuto =
        !chosen.values().containsKey(KERNEL)
            && catalog.find(ResizerFactory.class, chosen.name()).parameters().stream()
                .anyMatch(
                    it ->
                        it.name().equals(KERNEL)
                            && it.defaultText().equals(Optional.of(Defaults.AUTO_KERNEL))
                            && it.type().contains(kernel));
    return takesAuto ? chosen.with(KERNEL, kernel) : chosen;
  }
}
