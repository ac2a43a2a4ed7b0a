package io.framemill.spi;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One typed setting of a plugin. Declaring it gives validation, help and documentation.
 *
 * <pre>{@code
 * static final Parameter<Integer> FRAMES =
 *     Parameter.integer("frames", 1, "Frames in a clip.").withDefault("16");
 * }</pre>
 *
 * @param <T> the type of its value
 */
public final class Parameter<T> {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private final String name;
  private final String type;
  private final String help;
  private final Function<String, T> parser;
  private final @Nullable String defaultText;
  private final boolean required;
  private final @Nullable String replaced;
  private final boolean file;
  private final boolean recorded;

  private Parameter(
      String name,
      String type,
      String help,
      Function<String, T> parser,
      @Nullable String defaultText,
      boolean required,
      @Nullable String replaced,
      boolean file,
      boolean recorded) {
    this.name = name;
    this.type = type;
    this.help = help;
    this.parser = parser;
    this.defaultText = defaultText;
    this.required = required;
    this.replaced = replaced;
    this.file = file;
    this.recorded = recorded;
  }

  /**
   * Returns a required parameter of any type.
   *
   * @param type finishes the sentence "It must be ..."
   * @param parser throws {@link IllegalArgumentException} on bad text. The value's {@code toString}
   *     tells whether two settings are the same, so it must depend on the value alone
   */
  public static <T> Parameter<T> of(
      String name, String type, Function<String, T> parser, String help) {
    return new Parameter<>(name, type, help, parser, null, true, null, false, true);
  }

  /** Returns a required whole number of at least {@code min}. */
  public static Parameter<Integer> integer(String name, int min, String help) {
    return of(
        name,
        "an integer from " + min,
        text -> checked(Integer.parseInt(text), value -> value >= min),
        help);
  }

  /** Returns a required number above 0. */
  public static Parameter<Double> positive(String name, String help) {
    return of(name, "a number above 0", text -> checked(decimal(text), value -> value > 0), help);
  }

  /** Returns a required number of 0 or more. */
  public static Parameter<Double> nonNegative(String name, String help) {
    return of(name, "a number from 0", text -> checked(decimal(text), value -> value >= 0), help);
  }

  /** Returns a {@code true} or {@code false}, which is false by default. */
  public static Parameter<Boolean> flag(String name, String help) {
    return choice(name, List.of(true, false), help).withDefault("false");
  }

  /** Returns a required choice among values, each spelled as its {@code toString} in any case. */
  public static <T> Parameter<T> choice(String name, List<T> choices, String help) {
    return of(
        name,
        "one of " + choices.stream().map(String::valueOf).collect(joining(", ")),
        text ->
            choices.stream()
                .filter(choice -> String.valueOf(choice).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new),
        help);
  }

  /**
   * Returns a required file, such as a model, which users may keep on their disk or in a bucket. It
   * reaches the workers as plugin jars do, and a dataset knows it by its content.
   */
  public static Parameter<Blob> file(String name, String help) {
    return new Parameter<>(
        name, "a file", help, text -> Blob.of(Path.of(text)), null, true, null, true, true);
  }

  /** Returns this parameter with a default, spelled as a user would. */
  public Parameter<T> withDefault(String text) {
    parse(text);
    return new Parameter<>(name, type, help, parser, text, false, replaced, file, recorded);
  }

  /** Returns this parameter as one that may have no value. Read it with {@link Arguments#find}. */
  public Parameter<T> optional() {
    return new Parameter<>(name, type, help, parser, null, false, replaced, file, recorded);
  }

  /** Returns this parameter as an optional alternative to another: users may give only one. */
  public Parameter<T> insteadOf(Parameter<?> other) {
    return new Parameter<>(name, type, help, parser, null, false, other.name, file, recorded);
  }

  /**
   * Returns this parameter as one that does not change what the plugin gives, such as a server's
   * address. A dataset neither stores nor compares it.
   */
  public Parameter<T> unrecorded() {
    return new Parameter<>(name, type, help, parser, defaultText, required, replaced, file, false);
  }

  /** Returns its key in a spec. */
  public String name() {
    return name;
  }

  /** Returns its type in words, such as "an integer from 1". */
  public String type() {
    return type;
  }

  /** Returns what it means. */
  public String help() {
    return help;
  }

  /** Returns its default as a user would spell it, if it has one. */
  public Optional<String> defaultText() {
    return Optional.ofNullable(defaultText);
  }

  /** Returns whether a spec must give it. */
  public boolean required() {
    return required;
  }

  /** Returns whether it names a {@linkplain #file file}. */
  public boolean isFile() {
    return file;
  }

  /** Returns false if it is {@link #unrecorded}. */
  public boolean isRecorded() {
    return recorded;
  }

  /** Returns whether only one of this parameter and the other may be given. */
  public boolean excludes(Parameter<?> other) {
    return other.name.equals(replaced) || name.equals(other.replaced);
  }

  /**
   * Reads a value.
   *
   * @throws IllegalArgumentException with a message that names the parameter and its type
   */
  public T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " must be " + type + ", not '" + text + "'", e);
    }
  }

  private static double decimal(String text) {
    return checked(Double.parseDouble(checked(text, DECIMAL.asMatchPredicate())), Double::isFinite);
  }

  private static <V> V checked(V value, Predicate<V> valid) {
    if (!valid.test(value)) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
