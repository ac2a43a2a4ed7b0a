package io.framemill.internal.settings;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.JobException;
import io.framemill.internal.Words;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowSchema;
import io.framemill.internal.row.SourceFact;
import io.framemill.internal.row.VideoMetadata;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.Spec;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is measured of each clip, and which clips are kept.
 *
 * @param stored the extractors whose values rows have
 */
public record Curation(List<Spec> stored, List<KeepRule> rules) implements Serializable {
  /**
   * Builds the extractors: those that are stored, then any others that rules name.
   *
   * @throws UsageException if one is unknown, or they do not fit the rules or each other
   */
  public List<PluginInstance<Extractor<?>>> extractors(Catalog catalog) {
    List<PluginInstance<Extractor<?>>> built = new ArrayList<>(storedExtractors(catalog));
    for (KeepRule rule : clipRules().toList()) {
      if (built.stream().noneMatch(extractor -> gives(extractor, rule))) {
        built.add(buildFor(catalog, rule));
      }
      if (built.stream().noneMatch(extractor -> canJudge(extractor, rule))) {
        throw new UsageException(
            "--keep cannot use %s: it compares numbers, and that is none"
                .formatted(rule.measure()));
      }
    }
    Set<String> names = new HashSet<>();
    for (Field field : fieldsOf(built)) {
      if (!names.add(field.name())) {
        throw new UsageException("--measure gives " + field.name() + " twice; keep one");
      }
      if (SourceFact.NAMES.contains(field.name())
          || (RowSchema.hasOwnColumn(field.type()) && RowSchema.isBuiltIn(field.name()))) {
        throw new UsageException(
            "--measure gives " + field.name() + ", which is a column of Framemill's; rename it");
      }
    }
    return built;
  }

  /** Returns the rules that judge each clip. The others judge its source. */
  private Stream<KeepRule> clipRules() {
    return rules.stream().filter(rule -> !SourceFact.NAMES.contains(rule.measure()));
  }

  /** Drops a whole video if a rule on its source says so. */
  public void judge(VideoMetadata video) throws VideoException {
    Map<String, Double> facts = SourceFact.of(video);
    for (KeepRule rule : rules) {
      Double fact = facts.get(rule.measure());
      if (fact != null && !rule.passes(fact)) {
        throw new VideoException(
            Reason.DROPPED,
            "--keep dropped it, since it fails %s with %s".formatted(rule, Words.rounded(fact)));
      }
    }
  }

  /** Builds the extractors, and has each refuse what no clip could work with. */
  public List<PluginInstance<Extractor<?>>> checked(Catalog catalog) {
    List<PluginInstance<Extractor<?>>> extractors = extractors(catalog);
    for (PluginInstance<Extractor<?>> built : extractors) {
      String subject = "measure '" + built.spec().name() + "'";
      try {
        built.instance().check();
      } catch (IllegalArgumentException | IOException e) {
        throw new UsageException(subject + ": " + e.getMessage());
      } catch (RuntimeException | LinkageError e) {
        throw new JobException(subject + " cannot run here: " + e, e);
      }
    }
    return extractors;
  }

  private static PluginInstance<Extractor<?>> buildFor(Catalog catalog, KeepRule rule) {
    try {
      return build(catalog, new Spec(rule.measure(), Map.of()));
    } catch (UsageException e) {
      throw new UsageException(
          "--keep: "
              + Words.closest(rule.measure(), SourceFact.NAMES)
                  .map(
                      fact ->
                          "there is no %s; did you mean '%s'?"
                              .formatted(Words.quoted(rule.measure()), fact))
                  .orElse(
                      e.getMessage()
                          + " (for a field of an extractor, name that extractor in --measure)"));
    }
  }

  private List<PluginInstance<Extractor<?>>> storedExtractors(Catalog catalog) {
    return stored.stream()
        .map(spec -> build(catalog, spec))
        .sorted(comparing(built -> built.spec().toString()))
        .toList();
  }

  public static PluginInstance<Extractor<?>> build(Catalog catalog, Spec spec) {
    return PluginInstance.from(
        catalog,
        ExtractorFactory.class,
        spec,
        (factory, arguments) -> {
          Extractor<?> extractor = factory.extractor(arguments);
          if (extractor.fields().isEmpty()) {
            throw new IllegalArgumentException("it declares no field");
          }
          if ((extractor.needs() == Extractor.Needs.SOUND) != extractor instanceof SoundExtractor) {
            throw new IllegalArgumentException("a SoundExtractor needs SOUND, and no other does");
          }
          return extractor;
        });
  }

  private static List<Field> fieldsOf(List<PluginInstance<Extractor<?>>> extractors) {
    return extractors.stream().flatMap(built -> built.instance().fields().stream()).toList();
  }

  private static boolean gives(PluginInstance<Extractor<?>> extractor, KeepRule rule) {
    return extractor.instance().fields().stream()
        .anyMatch(field -> field.name().equals(rule.measure()));
  }

  private static boolean canJudge(PluginInstance<Extractor<?>> extractor, KeepRule rule) {
    return extractor.instance().fields().contains(new Field(rule.measure(), Field.Type.NUMBER));
  }

  /** Returns whether a rule needs one of an extractor's numbers. */
  public boolean judgesBy(PluginInstance<Extractor<?>> extractor) {
    return rules.stream().anyMatch(rule -> gives(extractor, rule));
  }

  /** Returns whether an extractor sees stored frames, and only of the clips that are kept. */
  public boolean runsAfterResize(PluginInstance<Extractor<?>> extractor) {
    return extractor.instance().needs() == Extractor.Needs.STORED_FRAMES && !judgesBy(extractor);
  }

  public Optional<KeepRule> firstFailed(List<Value> values) {
    Map<String, Double> numbers = Row.numbersOf(values);
    return clipRules()
        .filter(rule -> !rule.passes(requireNonNull(numbers.get(rule.measure()))))
        .findFirst();
  }

  List<Field> storedFields(Catalog catalog) {
    return fieldsOf(storedExtractors(catalog));
  }

  /** Returns the settings by flag, without those that are empty. */
  Map<String, String> describe(Catalog catalog) {
    Map<String, String> described = new LinkedHashMap<>();
    described.put(
        "measure",
        storedExtractors(catalog).stream()
            .map(built -> built.spec().toString())
            .collect(joining(",")));
    described.put("keep", rules.stream().map(KeepRule::toString).collect(joining(" ")));
    described.values().removeIf(String::isEmpty);
    return described;
  }
}
