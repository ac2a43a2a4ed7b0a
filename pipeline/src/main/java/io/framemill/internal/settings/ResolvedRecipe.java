package io.framemill.internal.settings;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Clip;
import io.framemill.spi.Conditioning;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Recipe;
import io.framemill.spi.RecipeFactory;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The plugins and the tensor format that one video is put through. */
public record ResolvedRecipe(
    Optional<PluginInstance<Recipe>> recipe,
    PluginInstance<Sampler> sampler,
    PluginInstance<Resizer> resizer,
    TensorFormat tensor) {

  /** Builds what the flags choose, with a manifest row's parameters laid over theirs. */
  public static ResolvedRecipe of(Catalog catalog, RecipeSpec given, Map<String, String> row) {
    Overrides overrides = new Overrides(catalog, row);
    Optional<PluginInstance<Recipe>> recipe =
        Optional.ofNullable(given.recipe())
            .map(
                spec ->
                    PluginInstance.from(
                        catalog,
                        RecipeFactory.class,
                        overrides.applyTo(RecipeFactory.class, spec),
                        RecipeFactory::create));
    Spec sampler =
        Optional.ofNullable(given.sampler())
            .map(spec -> overrides.applyTo(SamplerFactory.class, spec))
            .or(() -> recipe.map(built -> built.instance().sampler()))
            .map(given::withKeptDefaults)
            .orElseThrow(
                () ->
                    new UsageException(
                        "give --recipe, such as --recipe=vjepa2, or --sampler; 'framemill plugins'"
                            + " lists them"));
    Spec resize =
        Optional.ofNullable(given.resize())
            .map(spec -> overrides.applyTo(ResizerFactory.class, spec))
            .map(spec -> given.withKernel(spec, catalog))
            .or(() -> recipe.map(built -> built.instance().resize()))
            .orElseGet(() -> given.withKernel(new Spec("none", Map.of()), catalog));
    overrides.refuseUnused();
    Map<String, String> tensor = new LinkedHashMap<>();
    recipe.ifPresent(built -> tensor.putAll(built.instance().tensor()));
    tensor.putAll(given.tensor());
    return new ResolvedRecipe(
        recipe,
        PluginInstance.from(catalog, SamplerFactory.class, sampler, SamplerFactory::create),
        PluginInstance.from(catalog, ResizerFactory.class, resize, ResizerFactory::create),
        TensorFormat.of(tensor));
  }

  /** Asks the resizer what to do with a clip, and holds it to the limits. */
  public Resize resize(VideoInfo video, Clip clip) throws VideoException, IOException {
    Resize resize = resizer.call(it -> it.plan(video, clip));
    Limits.checkSize(resize.scaled().height(), resize.scaled().width());
    Limits.checkSize(resize.output().height(), resize.output().width());
    return resize;
  }

  /** Returns the recipe, if it makes extra tensors. */
  public Optional<PluginInstance<Recipe>> conditioned() {
    return recipe.filter(built -> built.instance().conditioning().isPresent());
  }

  /** Returns whether the recipe makes tensors of its own of something, such as a row's mask. */
  public boolean takes(Predicate<Conditioning> input) {
    return recipe.flatMap(built -> built.instance().conditioning()).filter(input).isPresent();
  }

  /** Returns the specs by flag. */
  public Map<String, String> describe() {
    Map<String, String> specs = new LinkedHashMap<>();
    recipe.ifPresent(built -> specs.put("recipe", built.spec().toString()));
    specs.put("sampler", sampler.spec().toString());
    specs.put("resize", resizer.spec().toString());
    specs.put("tensor", tensor.toString());
    return specs;
  }

  /** Hands each of a row's parameters to every spec that takes it. */
  private static final class Overrides {
    private final Catalog catalog;
    private final Map<String, String> row;
    private final Set<String> accepted = new LinkedHashSet<>();

    Overrides(Catalog catalog, Map<String, String> row) {
      this.catalog = catalog;
      this.row = row;
    }

    Spec applyTo(Class<? extends Plugin> kind, Spec spec) {
      List<Parameter<?>> parameters = catalog.find(kind, spec.name()).parameters();
      Map<String, String> values = new LinkedHashMap<>(spec.values());
      List<Parameter<?>> overridden =
          parameters.stream().filter(parameter -> row.containsKey(parameter.name())).toList();
      // A row's fps replaces the flag's step; it does not clash with it.
      parameters.stream()
          .filter(other -> overridden.stream().anyMatch(other::excludes))
          .forEach(other -> values.remove(other.name()));
      overridden.forEach(parameter -> values.put(parameter.name(), row.get(parameter.name())));
      parameters.forEach(parameter -> accepted.add(parameter.name()));
      return new Spec(spec.name(), values);
    }

    void refuseUnused() {
      for (String key : row.keySet()) {
        if (!accepted.contains(key)) {
          throw new UsageException(
              "there is no parameter " + Words.quoted(key) + "; " + Words.suggest(key, accepted));
        }
      }
    }
  }
}
