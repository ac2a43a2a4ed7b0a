package io.framemill.internal;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.IntStream;

/** Numbers, names and errors as people read them. */
public final class Words {
  private Words() {}

  /** Returns, say, "1 video" or "1,200 videos". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    int unit = Math.min(5, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    return unit == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, unit), " KMGTP".charAt(unit));
  }

  public static String duration(double seconds) {
    long whole = Math.round(seconds);
    return seconds < 60
        ? String.format(Locale.ROOT, "%.1f s", seconds)
        : String.format(Locale.ROOT, "%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
  }

  /** Returns a number without a needless ".0" or exponent. */
  public static String number(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** Returns an enum constant as flags and files spell it. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Quotes a value from a user's file, cut to a length that fits a message. */
  public static String quoted(String value) {
    String line = value.replaceAll("\\p{Cntrl}", " ");
    return "'" + (line.length() > 120 ? line.substring(0, 117) + "..." : line) + "'";
  }

  /** Returns what went wrong with a file; Java's messages often hold only its name. */
  public static String cause(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "there is no such file: " + failure.getMessage();
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied: " + failure.getMessage();
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }

  /** Returns the end of a message about a temporary folder that cannot be written. */
  public static String temporaryFolderAdvice() {
    return "make room in "
        + System.getProperty("java.io.tmpdir")
        + ", or name another temporary folder, as in FRAMEMILL_JAVA_OPTS=-Djava.io.tmpdir=FOLDER";
  }

  /** Returns the end of a message about a wrong name: the nearest right one, and a few others. */
  public static String suggest(String wrong, Collection<String> valid) {
    if (valid.isEmpty()) {
      return "there are none";
    }
    String typed = wrong.substring(0, Math.min(100, wrong.length())).toLowerCase(Locale.ROOT);
    String nearest =
        Collections.min(
            valid, comparingInt(name -> distance(typed, name.toLowerCase(Locale.ROOT))));
    return "did you mean '"
        + nearest
        + "'?"
        + (valid.size() > 1 && valid.size() <= 16
            ? " (all: " + String.join(", ", valid) + ")"
            : "");
  }

  /** Levenshtein's, except that a name which merely goes on counts as close. */
  private static int distance(String typed, String name) {
    int[] row = IntStream.rangeClosed(0, name.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= name.length(); j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == name.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return Math.min(row[name.length()], name.startsWith(typed) ? 2 : Integer.MAX_VALUE);
  }
}
