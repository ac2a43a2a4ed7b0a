package io.framemill.internal;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Numbers, names and errors as people read them. */
public final class Words {
  private static final int MAX_LISTED = 16;

  private static final Pattern UNTRUSTED =
      Pattern.compile("PKIX path building failed: .* to requested target");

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

  /** Returns a number to four digits. */
  public static String rounded(double value) {
    return number(BigDecimal.valueOf(value).round(new MathContext(4)).doubleValue());
  }

  /** Returns an enum constant as flags and files spell it. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Quotes a value from a user's file, without secrets and cut to a length that fits a message. */
  public static String quoted(String value) {
    String line = Secrets.removeFrom(value).replaceAll("\\p{Cntrl}", " ");
    return "'" + (line.length() > 120 ? line.substring(0, 117) + "..." : line) + "'";
  }

  /** Returns a text as one word of a POSIX shell. */
  public static String forShell(String text) {
    return text.matches("[\\w./,:=-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Returns what went wrong with a file; Java's messages often hold only its name. */
  public static String cause(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "there is no such file: " + failure.getMessage();
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied: " + failure.getMessage();
    }
    String text = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    // The stores' clients hand on only the text of this one.
    return UNTRUSTED
        .matcher(text)
        .replaceFirst(
            "Java does not trust the server's certificate; if you do, name a store that has it in"
                + " FRAMEMILL_JAVA_OPTS=-Djavax.net.ssl.trustStore=FILE");
  }

  /** Returns the end of a message about a temporary folder that cannot be written. */
  public static String temporaryFolderAdvice() {
    return "make room in "
        + System.getProperty("java.io.tmpdir")
        + ", or name another temporary folder, as in FRAMEMILL_JAVA_OPTS=-Djava.io.tmpdir=FOLDER";
  }

  /** Returns the end of a message about a wrong name: a right one that is close, and all if few. */
  public static String suggest(String wrong, Collection<String> valid) {
    if (valid.isEmpty()) {
      return "there are none";
    }
    String all = valid.size() <= MAX_LISTED ? String.join(", ", valid) : "";
    return closest(wrong, valid)
        .map(
            name ->
                "did you mean '"
                    + name
                    + "'?"
                    + (all.isEmpty() || valid.size() == 1 ? "" : " (all: " + all + ")"))
        .orElse(
            all.isEmpty()
                ? "none of the " + valid.size() + " that exist is like it"
                : "choose from: " + all);
  }

  /** Returns the name that a word is a slip of the keys away from, or is the start of. */
  public static Optional<String> closest(String wrong, Collection<String> valid) {
    String typed = wrong.toLowerCase(Locale.ROOT);
    int letters = typed.replaceFirst("^-+", "").length();
    int limit = Math.max(letters > 3 ? 2 : 1, letters / 4);
    LevenshteinDistance edits = new LevenshteinDistance(limit);
    ToIntFunction<String> distance =
        name -> {
          String lower = name.toLowerCase(Locale.ROOT);
          int found = edits.apply(typed, lower);
          return found >= 0 ? found : letters > 2 && lower.startsWith(typed) ? limit : -1;
        };
    return valid.stream()
        .filter(name -> distance.applyAsInt(name) >= 0)
        .min(comparingInt(distance));
  }
}
