package io.framemill.internal.clip;

import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The specs that the flags give, before a recipe has filled in the rest. */
public record RecipeSpec(
    @Nullable Spec recipe,
    @Nullable Spec sampler,
    @Nullable Spec resize,
    Map<String, String> tensor)
    implements Serializable {}
