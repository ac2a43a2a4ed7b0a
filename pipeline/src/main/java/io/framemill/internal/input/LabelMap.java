package io.framemill.internal.input;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.request.VideoRequest;
import java.io.IOException;
import java.text.Normalizer;
import java.util.HashMap;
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
 * @param lineForLine whether a dataset took every line for a class, though the file means otherwise
 */
public record LabelMap(Map<String, Long> numbers, Set<Long> ownNumbers, boolean lineForLine) {
  public static final LabelMap NONE = new LabelMap(Map.of(), Set.of(), false);

  private static final Pattern INTEGER = Pattern.compile("(-?\\d{1,18})(\\.0*)?");

  /** Reads the file of the flag; without the flag, the map is empty. */
  public static LabelMap read(InputSpec input, Consumer<String> notes) throws IOException {
    if (input.labelMap() == null) {
      return NONE;
    }
    LabelFile file = new LabelFile(input, input.labelMap(), notes);
    return of(file).checked(file.text().name());
  }

  /** Returns this map, unless it has no class or two with one number. */
  public LabelMap checked(String file) {
    if (numbers.isEmpty()) {
      throw new UsageException("--labelMap: " + file + " names no class");
    }
    Map<Long, String> names = new HashMap<>();
    numbers.forEach(
        (name, number) -> {
          String other = names.putIfAbsent(number, name);
          if (other != null) {
            throw new UsageException(
                "--labelMap: %s gives both %s and %s the number %s; give each its own, or keep one and rename the other's labels with --jq"
                    .formatted(file, Words.quoted(other), Words.quoted(name), number));
          }
        });
    return this;
  }

  /** Returns what a file says, unchecked. */
  public static LabelMap of(LabelFile file) throws IOException {
    Optional<Map<String, Long>> numbered = file.asJson();
    if (numbered.isEmpty()) {
      numbered = file.asTable();
    }

    if (numbered.isEmpty()) {
      file.tellOfOtherLines();
      if (!file.hasNumberedLines()) {
        return new LabelMap(file.asNames(), Set.of(), false);
      }
    }
    Map<String, Long> numbers = numbered.orElseGet(file::asNumberedLines);
    boolean ambiguous = numbers.keySet().stream().anyMatch(INTEGER.asMatchPredicate());
    return new LabelMap(numbers, ambiguous ? Set.of() : Set.copyOf(numbers.values()), false);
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
    return Optional.of(
        numberOfName(label)
            .or(() -> integer(label).filter(ownNumbers::contains))
            .orElseThrow(() -> new IllegalArgumentException(lackOf("label", label))));
  }

  private Optional<Long> numberOfName(String name) {
    // A list made from the folders of a Mac has its accents as characters of their own.
    return Stream.of(
            name,
            name.replace("[", "").replace("]", ""),
            Normalizer.normalize(name, Normalizer.Form.NFC),
            Normalizer.normalize(name, Normalizer.Form.NFD))
        .map(numbers::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  private String lackOf(String kind, String name) {
    return "the %s %s is not in --labelMap; %s"
        .formatted(kind, Words.quoted(name), Words.suggest(name, numbers.keySet()));
  }

  /**
   * Gives a video of which nothing else tells the label that of its nearest folder that is a class.
   */
  VideoRequest withClassOfFolder(VideoRequest video) {
    if (numbers.isEmpty() || !video.mayTakeLabel()) {
      return video;
    }
    return video.folders().stream()
        .flatMap(
            folder -> numberOfName(folder).map(number -> video.withLabel(folder, number)).stream())
        .findFirst()
        .orElse(video);
  }

  /** The same, for an input that has nothing but its subfolders to give labels. */
  VideoRequest requireClassOfFolder(VideoRequest video) {
    VideoRequest labelled = withClassOfFolder(video);
    if (!numbers.isEmpty() && !lineForLine && labelled.mayTakeLabel() && video.id().contains("/")) {
      throw new UsageException(
          video.location().brief()
              + " has no label but its folder, and "
              + lackOf("folder", video.folders().get(0)));
    }
    return labelled;
  }
}
