package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import java.io.IOException;
import java.text.Normalizer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The class numbers of {@code --labelMap}.
 *
 * @param ownNumbers the numbers that a label may be in place of a name: those that the file spells
 */
public record LabelMap(Map<String, Long> numbers, Set<Long> ownNumbers) {
  public static final LabelMap NONE = new LabelMap(Map.of(), Set.of());

  private static final Pattern INTEGER = Pattern.compile("(-?\\d{1,18})(\\.0*)?");

  /** Reads the file of the flag; without the flag, the map is empty. */
  public static LabelMap read(InputSpec input, Consumer<String> notes) throws IOException {
    if (input.labelMap() == null) {
      return NONE;
    }
    TextFile file = input.text("--labelMap", input.labelMap(), notes);
    LabelMap labels = read(new LabelFile(file), input);
    if (labels.numbers.isEmpty()) {
      throw new UsageException("--labelMap: " + file.name() + " names no class");
    }
    return labels;
  }

  private static LabelMap read(LabelFile file, InputSpec input) throws IOException {
    Optional<Map<String, Long>> numbered = file.asJson();
    if (numbered.isEmpty()) {
      numbered = file.asTable();
    }
    if (numbered.isEmpty() && file.hasNumberedLines()) {
      // Names can start with numbers too, such as "100 metres". Datasets store the map, so lines
      // stay whole names, as Format 1 took them, unless a label shows otherwise.
      Optional<String> label = Inputs.firstLabel(input);
      if (label.isPresent() && !file.hasLine(label.get())) {
        numbered = Optional.of(file.asNumberedLines());
      }
    }
    if (numbered.isEmpty()) {
      return new LabelMap(file.asNames(), Set.of());
    }
    Map<String, Long> numbers = numbered.get();
    boolean ambiguous = numbers.keySet().stream().anyMatch(INTEGER.asMatchPredicate());
    return new LabelMap(numbers, ambiguous ? Set.of() : Set.copyOf(numbers.values()));
  }

  static Optional<Long> integer(String text) {
    Matcher integer = INTEGER.matcher(text);
    return integer.matches() ? Optional.of(Long.valueOf(integer.group(1))) : Optional.empty();
  }

  /**
   * Returns a label's number: by the map if there is one, else the label itself if it is a number.
   *
   * @throws IllegalArgumentException if there is a map, and the label is not in it
   */
  Optional<Long> numberOf(String label) {
    if (numbers.isEmpty()) {
      return integer(label);
    }
    // A list made from the folders of a Mac has its accents as characters of their own.
    Stream<String> spellings =
        Stream.of(
            label,
            label.replace("[", "").replace("]", ""),
            Normalizer.normalize(label, Normalizer.Form.NFC),
            Normalizer.normalize(label, Normalizer.Form.NFD));
    return Optional.of(
        spellings
            .map(numbers::get)
            .filter(Objects::nonNull)
            .findFirst()
            .or(() -> integer(label).filter(ownNumbers::contains))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the label %s is not in --labelMap; %s"
                            .formatted(
                                Words.quoted(label), Words.suggest(label, numbers.keySet())))));
  }
}
