package io.framemill.internal.plugin;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.framemill.internal.JobException;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import io.framemill.spi.Parameter;
import io.framemill.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The decoders that {@code --decoder} names, in the order in which they are tried. */
public record DecoderChain(List<PluginInstance<Decoder>> decoders) {
  private static final Map<List<Object>, DecoderChain> BUILT = new ConcurrentHashMap<>();

  /** Returns the process's one chain of these specs; of the automatic ones if there are none. */
  public static DecoderChain of(Catalog catalog, List<Spec> specs) {
    return BUILT.computeIfAbsent(
        List.of(catalog, specs),
        key -> build(catalog, specs.isEmpty() ? automatic(catalog) : specs));
  }

  private static List<Spec> automatic(Catalog catalog) {
    return catalog.all(DecoderFactory.class).stream()
        .filter(factory -> factory.autoOrder().isPresent())
        .filter(factory -> factory.parameters().stream().noneMatch(Parameter::required))
        .sorted(comparingInt(factory -> factory.autoOrder().getAsInt()))
        .map(factory -> new Spec(factory.name(), Map.of()))
        .toList();
  }

  private static DecoderChain build(Catalog catalog, List<Spec> specs) {
    return new DecoderChain(
        specs.stream()
            .map(
                spec ->
                    PluginInstance.from(
                        catalog, DecoderFactory.class, spec, DecoderFactory::create))
            .toList());
  }

  public boolean hasOneUsable() {
    return decoders.stream().anyMatch(decoder -> decoder.instance().missingRequirement().isEmpty());
  }

  /** Ends the job if this machine can run none of them, since every video would fail alike. */
  public void requireOneUsable() {
    if (!hasOneUsable()) {
      String missing =
          decoders.stream()
              .map(
                  decoder ->
                      decoder.spec().name()
                          + " cannot run here: "
                          + decoder.instance().missingRequirement().orElseThrow())
              .collect(joining("; "));
      throw new JobException(
          "--decoder: " + missing + ". Use --decoder=auto to fall back to the CPU");
    }
  }

  /** Returns the versions of the libraries that the decoders use. */
  public Map<String, String> versions() {
    Map<String, String> versions = new TreeMap<>();
    for (PluginInstance<Decoder> decoder : decoders) {
      decoder
          .instance()
          .version()
          .ifPresent(version -> versions.put(decoder.spec().name(), version));
    }
    return versions;
  }
}
