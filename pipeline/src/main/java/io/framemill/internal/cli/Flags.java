package io.framemill.internal.cli;

import static java.util.stream.Collectors.toMap;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Spec;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads words into an object whose fields picocli's annotations describe. */
public final class Flags {
  private static final Pattern EMPTY = Pattern.compile("--\\w+=");

  private Flags() {}

  /** Returns the target, with its fields set. Words that are none of its flags go to {@link CommonFlags}. */
  public static <T> T parse(T target, List<String> words) {
    CommandLine parser = new CommandLine(target);
    allowValuesForSwitches(parser.getCommandSpec());
parser
        .setUnmatchedArgumentsAllowed(true).setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Spec.class, described(Spec::parse))
        .registerConverter(long.class, number(Long::valueOf, "an integer"))
        .registerConverter(Long.class, number(Long::valueOf, "an integer"))
        .registerConverter(double.class, number(Double::valueOf, "a number"))
        .registerConverter(Double.class, number(Double::valueOf, "a number"));
    try {
      check(parser.parseArgs(withoutEmptyValues(words).toArray(String[]::new)), words);
return target;
} catch (ParameterException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** Alone a switch is true, whatever its default; "true" or "false" may follow it. */
  private static void allowValuesForSwitches(CommandSpec command) {
    for (OptionSpec option : List.copyOf(command.options())) {
      if (option.typeInfo().isBoolean()) {
        command
            .remove(option)
            .addOption(option.toBuilder().arity("0..1").fallbackValue("true").build());
      }
    }
  }

  /**
   * An empty value counts as none, as a template's launcher or an unset shell variable passes it.
   */
  private static List<String> withoutEmptyValues(List<String> words) {
    List<String> kept = new ArrayList<>();
    for (String word : words) {
      if (word.isEmpty() && !kept.isEmpty() && kept.get(kept.size() - 1).matches("--\\w+")) {
        kept.remove(kept.size() - 1);
      } else if (!EMPTY.matcher(word).matches()) {
        kept.add(word);
      }
    }
    return kept;
  }

  private static void check(ParseResult result, List<String> words) {
    for (OptionSpec option : result.matchedOptionsSet()) {
      String flag = option.longestName();
      Set<String> values = Set.copyOf(option.originalStringValues());
      // For other flags the last value wins; a second input would be dropped in silence.
      if (values.size() > 1 && List.of("--input", "--plugins").contains(flag)) {
        throw new UsageException(flag + " is given twice; keep one");
      }
      if (values.stream()
          .anyMatch(value -> value.startsWith("--") && !words.contains(flag + "=" + value))) {
        throw new UsageException(flag + " needs a value, as in " + flag + "=...");
      }
    }
  }

  private static <T> ITypeConverter<T> described(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  private static <T> ITypeConverter<T> number(Function<String, T> parser, String kind) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (NumberFormatException e) {
        throw new TypeConversionException("it must be " + kind + ", not '" + text + "'");
      }
    };
  }

  /** Returns what a flag's value names. */
  static <T> T choice(String flag, String value, Map<String, T> byName) {
    T chosen = byName.get(value.toLowerCase(Locale.ROOT));
    if (chosen == null) {
      throw new UsageException(
          flag
              + " cannot be '"
              + value
              + "'; "
              + Words.suggest(value, new TreeSet<>(byName.keySet())));
    }
    return chosen;
  }

  static <E extends Enum<E>> E choice(String flag, String value, Class<E> type) {
    return choice(
        flag,
        value,
        Arrays.stream(type.getEnumConstants()).collect(toMap(Words::of, constant -> constant)));
  }

  static <N extends Number> N within(String flag, N value, double min, double max) {
    if (!(value.doubleValue() >= min && value.doubleValue() <= max)) {
      throw new UsageException(
          flag
              + " must be "
              + (Double.isInfinite(max)
                  ? "at least " + Words.number(min)
                  : "from " + Words.number(min) + " to " + Words.number(max))
              + ", not "
              + value);
    }
    return value;
  }

  /** Reads a flag's value, and blames the flag for whatever the parser refuses. */
  static <T> T parsed(String flag, String value, Function<String, T> parser) {
    try {
      return parser.apply(value);
    } catch (IllegalArgumentException e) {
      throw new UsageException(flag + ": " + e.getMessage());
    }
  }

  static @Nullable String location(@Nullable String typed) {
    return typed == null ? null : Locations.absolute(typed);
  }

  /** Returns the encoding that {@code --charset} names. */
  static @Nullable String charset(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--charset cannot be "
              + Words.quoted(String.valueOf(name))
              + "; name one such as UTF-8, UTF-16LE, windows-1250, GBK or Shift_JIS");
    }
  }

  static UsageException unknown(String flag, Collection<String> valid) {
    return new UsageException(
        "there is no flag "
            + flag
            + " here; "
            + Words.closest(flag, valid)
                .map(close -> "did you mean '" + close + "'?")
                .orElse("--help lists them"));
  }
}
