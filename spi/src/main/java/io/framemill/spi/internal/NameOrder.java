package io.framemill.spi.internal;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The order that people mean by names: numbers go by value, so frame2 comes before frame10. */
public final class NameOrder {
  private static final String DECIMAL = "(?<!\\d\\.)(?<!\\d)(\\d++)\\.(\\d++)(?!\\.\\d)";
  private static final Pattern DECIMALS = Pattern.compile(DECIMAL);

  // A number or a character, where a lone dot between digits is a decimal point, and where none is.
  private static final Pattern WITH_POINTS =
      Pattern.compile("(?s)((?:^-)?(?:" + DECIMAL + "|\\d++))|.");
  private static final Pattern WITHOUT_POINTS = Pattern.compile("(?s)((?:^-)?\\d++)|.");

  private NameOrder() {}

  /** Returns some things in the order of their names or paths. */
  public static <T> List<T> sorted(Collection<T> things, Function<T, String> nameOf) {
    Pattern tokens = haveDecimals(things.stream().map(nameOf)) ? WITH_POINTS : WITHOUT_POINTS;
    return things.stream()
        .map(thing -> Map.entry(Key.of(nameOf.apply(thing), tokens), thing))
        .sorted(Map.Entry.comparingByKey(Key.ORDER))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Tells times, such as 0.25 and 0.5, from counters after a dot, such as shot3.9 and shot3.10. */
  private static boolean haveDecimals(Stream<String> names) {
    List<MatchResult> found = names.flatMap(name -> DECIMALS.matcher(name).results()).toList();
    Set<String> wholes = found.stream().map(number -> number.group(1)).collect(toSet());
    return (wholes.size() > 1 || wholes.contains("0"))
        && found.stream().noneMatch(number -> number.group(2).matches("\\d+0"));
  }

  /** Returns whether some names differ in nothing but their numbers. */
  public static boolean isSeries(Collection<String> names) {
    return names.stream()
            .map(name -> Key.of(name, WITH_POINTS).tokens.stream().map(Token::character).toList())
            .distinct()
            .count()
        <= 1;
  }

  /** A number stands where the digits do, and a folder's files before any longer name. */
  private record Token(int character, BigDecimal value) {
    static final Comparator<Token> ORDER =
        comparingInt(Token::character).thenComparing(Token::value);

    static Token of(MatchResult match) {
      return match.group(1) == null
          ? new Token(match.group().equals("/") ? 0 : match.group().codePointAt(0), BigDecimal.ZERO)
          : new Token('0', new BigDecimal(match.group()));
    }
  }

  private record Key(List<Token> tokens, String name) {
    static final Comparator<Key> ORDER =
        comparing(
                (Key key) -> key.tokens.toArray(Token[]::new),
                (one, other) -> Arrays.compare(one, other, Token.ORDER))
            .thenComparing(Key::name);

    static Key of(String name, Pattern tokens) {
      return new Key(tokens.matcher(name).results().map(Token::of).toList(), name);
    }
  }
}
