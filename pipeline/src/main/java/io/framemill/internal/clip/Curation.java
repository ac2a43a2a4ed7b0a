package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.Spec;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What is measured of each clip, and which clips are kept.
 *
 * @param stored the measures that rows have
 */
public record Curation(List<Spec> stored, List<KeepRule> rules) implements Serializable {
  boolean measuresNothing() {
    return stored.isEmpty() && rules.isEmpty();
  }

  /**
   * Builds, by name, the measures for one clip: those that are stored, and those that rules need.
   *
   * @throws UsageException if one is unknown or named twice, or its arguments do not fit
   */
  Map<String, PluginInstance<Measure<?>>> measures(Catalog catalog) {
    Map<String, Spec> specs = new TreeMap<>();
    for (Spec spec : stored) {
      if (specs.put(spec.name(), spec) != null) {
        throw new UsageException("--measure names " + spec.name() + " twice; keep one");
      }
    }
    rules.forEach(rule -> specs.putIfAbsent(rule.measure(), new Spec(rule.measure(), Map.of())));
    Map<String, PluginInstance<Measure<?>>> built = new TreeMap<>();
    specs.forEach(
        (name, spec) ->
            built.put(
                name,
                PluginInstance.from(catalog, MeasureFactory.class, spec, MeasureFactory::create)));
    return built;
  }

  Optional<KeepRule> firstFailed(Map<String, Double> values) {
    return rules.stream()
        .filter(rule -> !rule.passes(requireNonNull(values.get(rule.measure()))))
        .findFirst();
  }

  /** Returns the names of the measures that rows have, in the order of their column. */
  public List<String> storedNames() {
    return stored.stream().map(Spec::name).sorted().toList();
  }

  /** Returns the settings by flag. Datasets that have neither have no entry. */
  Map<String, String> describe(Catalog catalog) {
    Map<String, PluginInstance<Measure<?>>> built = measures(catalog);
    Map<String, String> described = new LinkedHashMap<>();
    described.put(
        "measure",
        storedNames().stream()
            .map(name -> requireNonNull(built.get(name)).spec().toString())
            .collect(joining(",")));
    described.put("keep", rules.stream().map(KeepRule::toString).collect(joining(" ")));
    described.values().removeIf(String::isEmpty);
    return described;
  }
}
