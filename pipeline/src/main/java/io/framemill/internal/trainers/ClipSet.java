package io.framemill.internal.trainers;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.spi.Size;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The clips of an exported folder.
 *
 * @param folder as the trainer is to find it
 * @param clips at least one
 */
public record ClipSet(String folder, List<Item> clips) {
  private static final int MAX_LISTED = 4;

  /**
   * One clip.
   *
   * @param hasPlaceholder whether its caption has a word that {@link AiToolkit} replaces
   */
  public record Item(int frames, Size size, double fps, boolean hasSound, boolean hasPlaceholder) {
    public static Item of(int frames, Size size, double fps, boolean hasSound, String caption) {
      return new Item(frames, size, fps, hasSound, AiToolkit.PLACEHOLDER.matcher(caption).find());
    }
  }

  List<Integer> lengths() {
    return clips.stream().map(Item::frames).distinct().sorted().toList();
  }

  int longest() {
    return Collections.max(lengths());
  }

  long largestArea() {
    return clips.stream().mapToLong(clip -> clip.size.area()).max().orElseThrow();
  }

  /** Returns the sizes, the commonest first. */
  List<Size> sizes() {
    return commonestFirst(Item::size);
  }

  List<Double> rates() {
    return commonestFirst(Item::fps);
  }

  private <T> List<T> commonestFirst(Function<Item, T> trait) {
    return clips.stream().collect(groupingBy(trait, counting())).entrySet().stream()
        .sorted(
            Map.Entry.<T, Long>comparingByValue()
                .reversed()
                .thenComparing(entry -> entry.getKey().toString()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Fills a sentence with the count of some clips, if there are any. */
  Stream<String> ifAny(Predicate<Item> which, Function<String, String> sentence) {
    long count = clips.stream().filter(which).count();
    return count == 0 ? Stream.empty() : Stream.of(sentence.apply(Words.count(count, "clip")));
  }

  /** Returns a first frame and as many whole groups as fit, which is what an autoencoder takes. */
  static int inGroups(int frames, int group) {
    return (frames - 1) / group * group + 1;
  }

  static Size inSteps(Size size, int step) {
    return new Size(
        Math.max(step, size.height() / step * step), Math.max(step, size.width() / step * step));
  }

  /** Says which clips lose frames to a trainer that takes them in groups. */
  Stream<String> shortened(int group) {
    return changed(
        Item::frames,
        frames -> inGroups(frames, group),
        "shortens",
        "; lengths of " + group + "k + 1 frames fit");
  }

  /** Says which clips get another size. */
  Stream<String> resized(UnaryOperator<Size> rule, String advice) {
    return changed(Item::size, rule, "resizes", "; " + advice);
  }

  private <T> Stream<String> changed(
      Function<Item, T> trait, UnaryOperator<T> rule, String verb, String advice) {
    Map<T, T> changes = new LinkedHashMap<>();
    commonestFirst(trait).forEach(value -> changes.put(value, rule.apply(value)));
    changes.entrySet().removeIf(change -> change.getKey().equals(change.getValue()));
    String listed =
        changes.entrySet().stream()
            .limit(MAX_LISTED)
            .map(change -> change.getKey() + " to " + change.getValue())
            .collect(joining(", ", "", changes.size() > MAX_LISTED ? " and more" : ""));
    return ifAny(
        clip -> changes.containsKey(trait.apply(clip)),
        count -> "%s %s (%s)%s".formatted(verb, count, listed, advice));
  }

  /** Says which clips at the rate of the models that need multiples of 32 lack those. */
  Stream<String> unfitForNewerModels(Function<String, String> sentence) {
    return ifAny(
        clip -> clip.fps == 24 && !clip.size.equals(inSteps(clip.size, 32)),
        count -> sentence.apply(count) + "; sides that are multiples of 32 fit");
  }

  /**
   * Says what becomes of clips that do not all have the one rate of some model.
   *
   * @param deed what the trainer does with a clip's rate
   */
  Stream<String> offRate(String deed) {
    List<Double> rates = rates();
    return rates.size() == 1 && List.of(16.0, 24.0, 25.0).contains(rates.get(0))
        ? Stream.empty()
        : Stream.of(
            "%s, and the clips have %s frames a second; give the dataset's job the model's fps, which is 16 for Wan and 24 for Wan2.2-5B, HunyuanVideo and LTX-2"
                .formatted(
                    deed,
                    rates.stream().limit(MAX_LISTED).map(Words::rounded).collect(joining(", "))));
  }
}
