package io.framemill.internal.settings;

import io.framemill.internal.Words;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One rule of {@code --keep}, such as {@code motion>=0.5}. */
public record KeepRule(String measure, String comparison, double bound) implements Serializable {
  private static final Pattern RULE =
      Pattern.compile(
          "([\\w-]+)\\s*([<>]=?)\\s*([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,2})?)(?:\\s*,\\s*|\\s+|$)");

  /**
   * Reads rules with spaces or commas between.
   *
   * @throws IllegalArgumentException if the text has another form
   */
  public static List<KeepRule> parseAll(String words) {
    String text = words.strip();
    List<KeepRule> rules = new ArrayList<>();
    Matcher rule = RULE.matcher(text);
    for (int at = 0; at < text.length(); at = rule.end()) {
      if (!rule.region(at, text.length()).lookingAt()) {
        throw new IllegalArgumentException(
            "expected a measure, one of < <= > >=, and a number with a decimal point, at "
                + Words.quoted(text.substring(at))
                + "; put the rules in quotes, as in --keep='motion>=0.5 borders<0.1'");
      }
      rules.add(new KeepRule(rule.group(1), rule.group(2), Double.parseDouble(rule.group(3))));
    }
    return rules;
  }

  /**
   * Lays rules over a recipe's. Each takes the place of one that bounds its measure from the same
   * side.
   */
  public static List<KeepRule> over(List<KeepRule> ofRecipe, List<KeepRule> given) {
    return Stream.concat(
            ofRecipe.stream().filter(rule -> given.stream().noneMatch(rule::isAlternativeTo)),
            given.stream())
        .toList();
  }

  private boolean isAlternativeTo(KeepRule other) {
    return measure.equals(other.measure) && comparison.charAt(0) == other.comparison.charAt(0);
  }

  public boolean passes(double value) {
    return value == bound
        ? comparison.endsWith("=")
        : (value < bound) == comparison.startsWith("<");
  }

  @Override
  public String toString() {
    return measure + comparison + Words.number(bound);
  }
}
