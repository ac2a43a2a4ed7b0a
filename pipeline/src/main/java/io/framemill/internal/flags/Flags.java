package io.framemill.internal.flags;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import io.framemill.spi.Spec;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Reads words into an object whose fields picocli's annotations describe. */
public final class Flags {

  private Flags() {}

  /** Returns the target, with its fields set. */
  public static <T> T parse(T target, List<String> words) {
    parseInto(target, words);
    return target;
  }

  /** Sets the target's fields, and returns its common flags, which get the words that are left. */
  public static CommonFlags parseInto(Object target, List<String> words) {
    CommandLine parser =
        new CommandLine(target)
            .setUnmatchedArgumentsAllowed(true)
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false)
            .setOverwrittenOptionsAllowed(true);
    CommandSpec command = parser.getCommandSpec();

    parser
        .registerConverter(Spec.class, described(Spec::parse))
        .registerConverter(long.class, number(Long::valueOf, "an integer"))
        .registerConverter(Long.class, number(Long::valueOf, "an integer"))
        .registerConverter(
            double.class, number(text -> new BigDecimal(text).doubleValue(), "a number"))
        .registerConverter(
            Double.class, number(text -> new BigDecimal(text).doubleValue(), "a number"));
    try {
      CommonFlags common = commonFlagsOf(command).findFirst().orElseThrow();
      common.otherWords =
          parser.parseArgs(effective(command, words).toArray(String[]::new)).unmatched();
      common.command = command;
      return common;
    } catch (ParameterException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static Stream<CommonFlags> commonFlagsOf(CommandSpec part) {
    return part.userObject() instanceof CommonFlags common
        ? Stream.of(common)
        : part.mixins().values().stream().flatMap(Flags::commonFlagsOf);
  }

  /**
   * Applies what picocli lacks: an empty value undoes its flag, and some flags cannot be repeated.
   */
  private static List<String> effective(CommandSpec command, List<String> words) {
    List<String> kept = new ArrayList<>();
    for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
      String flag = rest.element().split("=", 2)[0];
      OptionSpec option = command.optionsMap().get(flag);
      String word = rest.remove();
      if (word.equals(flag) && flag.startsWith("--")) {
        word += "=" + valueOf(flag, option, rest);
      }
      Predicate<String> same = earlier -> earlier.startsWith(flag + "=");
      // For other flags the last value wins; a second input would be dropped in silence.
      if (List.of("--input", "--plugins", "--from", "--captioner", "--against").contains(flag)
          && !kept.stream().filter(same).allMatch(word::equals)) {
        throw new UsageException(flag + " is given twice; keep one");
      }
      if (List.of("--keep", "--measure", "--for").contains(flag)
          && !word.equals(flag + "=")
          && !kept.stream().filter(same).allMatch(word::equals)) {
        throw new UsageException(flag + " is given twice; put all into one, with commas between");
      }
      if (option != null && word.equals(flag + "=")) {
        kept.removeIf(same);
      } else {
        kept.add(word);
      }
    }
    return kept;
  }

  /**
   * Takes the next word, if that is the flag's value. Without one, a switch, a flag with a fallback
   * or a flag of Beam's is true.
   */
  private static String valueOf(String flag, @Nullable OptionSpec option, Deque<String> rest) {
    boolean isSwitch = option != null && option.typeInfo().isBoolean();
    String next = requireNonNullElse(rest.peek(), "--");
    boolean standsAlone = isSwitch || (option != null && !option.fallbackValue().isEmpty());
    // What follows such a flag may be an operand.
    boolean isValue =
        !standsAlone || next.matches(isSwitch ? "(?i)true|false" : "(?is)true|false|[a-z]+=[^/]*");
    if (isValue && !next.startsWith("--")) {
      return rest.remove();
    }
    if (option != null && !standsAlone) {
      throw new UsageException(flag + " needs a value, as in " + flag + "=...");
    }
    return "true";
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
  public static <T> T choice(String flag, String value, Map<String, T> byName) {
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

  public static <E extends Enum<E>> E choice(String flag, String value, Class<E> type) {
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
  public static <T> T parsed(String flag, String value, Function<String, T> parser) {
    try {
      return parser.apply(value);
    } catch (IllegalArgumentException e) {
      throw new UsageException(flag + ": " + e.getMessage());
    }
  }

  public static @Nullable String location(@Nullable String typed) {
    return typed == null ? null : Locations.absolute(typed);
  }

  /** Returns the location of a folder that is to be written. */
  public static String outputFolder(String what, String typed) {
    String folder = Locations.absolute(typed);
    if (Locations.isHttp(folder) || Locations.isNamed(folder) || folder.matches("\\w+:/+")) {
      throw new UsageException(
          what
              + " must be a local folder, gs://BUCKET/... or s3://BUCKET/..., not "
              + Locations.scrub(folder));
    }
    return folder;
  }

  /** Returns the encoding that {@code --charset} names. */
  public static @Nullable String charset(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--charset cannot be "
              + Words.quoted(String.valueOf(name))
              + "; name one such as UTF-8, UTF-16LE, windows-1250, GBK or Shift_JIS");
    }
  }

  public static UsageException unknown(String flag, Collection<String> valid) {
    return new UsageException(
        "there is no flag "
            + flag
            + " here; "
            + Words.closest(flag, valid)
                .map(close -> "did you mean '" + close + "'?")
                .orElse("--help lists them"));
  }
}
