package io.framemill.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns locations into paths and back through their bytes. Java's own conversion follows the
 * locale, and under {@code LANG=C} loses every name that is not ASCII.
 */
public final class LocalPaths {
  private static final Pattern PLAIN = Pattern.compile("[\\x20-\\x3e\\x40-\\x7e]*");
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private LocalPaths() {}

  /** Returns the path of a local location. */
  public static Path path(String location) {
    if (location.indexOf('\0') >= 0 || (!location.startsWith("/") && location.contains("%00"))) {
      throw new UsageException(Words.quoted(location) + " is no file name: it holds a zero byte");
    }
    if (location.startsWith("/")) {
      return PLAIN.matcher(location).matches()
          ? Path.of(location)
          : fromBytes(location.getBytes(UTF_8));
    }
    return fromBytes(unescape(location.replaceFirst("(?i)^file:(//(localhost)?(?=/))?", "")));
  }

  private static Path fromBytes(byte[] path) {
    return Path.of(URI.create("file://" + escape(path).replaceAll("/+", "/")));
  }

  /** Returns a path as text; as a {@code file:} URL if its bytes are not UTF-8. */
  public static String location(Path path) {
    String text = path.toAbsolutePath().toString();
    if (PLAIN.matcher(text).matches()) {
      return text.replaceAll("/\\.(?=/)|(?<=.)/\\.$", "");
    }
    byte[] bytes = unescape(path.toUri().getRawPath().replaceFirst("(?<=.)/$", ""));
    String decoded = new String(bytes, UTF_8);
    return Arrays.equals(decoded.getBytes(UTF_8), bytes) ? decoded : "file://" + escape(bytes);
  }

  /** Returns a path as the path of a URL. */
  public static String escape(String path) {
    return escape(path.getBytes(UTF_8));
  }

  private static String escape(byte[] path) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : path) {
      if (b > 0 && (Character.isLetterOrDigit(b) || "/-._~".indexOf(b) >= 0)) {
        escaped.append((char) b);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return escaped.toString();
  }

  public static byte[] unescape(String escaped) {
    String bytes = new String(escaped.getBytes(UTF_8), ISO_8859_1);
    return ESCAPE
        .matcher(bytes)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(code.group().substring(1)))))
        .getBytes(ISO_8859_1);
  }
}
