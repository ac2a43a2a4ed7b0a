package io.framemill.internal.trainers;

import static java.util.stream.Collectors.joining;

import io.framemill.spi.Size;
import java.util.List;

/**
 * Spells values for a config. Text is ASCII, since some trainers read theirs in the locale's
 * encoding.
 */
final class Literals {
  private Literals() {}

  /** Returns a string that TOML and YAML both read as the text. */
  static String quoted(String text) {
    return text.codePoints().mapToObj(Literals::escaped).collect(joining("", "\"", "\""));
  }

  private static String escaped(int letter) {
    if (letter == '"' || letter == '\\') {
      return "\\" + (char) letter;
    }
    // ai-toolkit fills in ${NAME} before it parses.
    boolean isPlain = letter >= ' ' && letter <= '~' && letter != '$';
    return isPlain ? Character.toString(letter) : "\\U%08X".formatted(letter);
  }

  static String widthAndHeight(Size size) {
    return List.of(size.width(), size.height()).toString();
  }
}
