package io.framemill.spi.internal;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The order that people mean by names: numbers go by value, so frame2 comes before frame10. */
public final class NameOrder {
  /** A number or a character. One dot between digits is a decimal point; several part numbers. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)((?:^-)?(?:(?<!\\d\\.)\\d++\\.\\d++(?!\\.\\d)|\\d++))|.");

  private NameOrder() {}

  /** Returns some things in the order of their names or paths. */
  public static <T> List<T> sorted(Collection<T> things, Function<T, String> nameOf) {
    return things.stream()
        .map(thing -> Map.entry(Key.of(nameOf.apply(thing)), thing))
        .sorted(Map.Entry.comparingByKey(Key.ORDER))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns whether some names differ in nothing but their numbers. */
  public static boolean isSeries(Collection<String> names) {
    return names.stream()
            .map(name -> Key.of(name).tokens.stream().map(Token::character).toList())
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

    static Key of(String name) {
      return new Key(TOKEN.matcher(name).results().map(Token::of).toList(), name);
    }
  }
}
