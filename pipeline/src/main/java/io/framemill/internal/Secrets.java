package io.framemill.internal;

import static java.util.stream.Collectors.joining;

import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes credentials out of the addresses in a text, and leaves the words around them.
 *
 * <p>An address never keeps a user and password. If its parameters may grant access, it keeps only
 * those that say which video is meant. The others go too, since they change with each signing, and
 * an id must not.
 */
public final class Secrets {
  /** A query or a fragment. Its path may be relative or have spaces, and so be no address. */
  private static final Pattern PARAMETERS = Pattern.compile("[?&#][!-~&&[^\"<>#]]*+");

  /** How the names of credentials end. Short words count only whole, since a monkey is no key. */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)(token|signature|sig|hmac|jwt|secret|passw(or)?d|passphrase|loginpas|pwd"
              + "|credentials?|auth(orization)?|session_?id"
              + "|(?<![a-z])(pass|sid|(api|app|access|auth|secret|resource|rl)?key)"
              + "|(?-i:Key))(=|%3d)");

  private static final Pattern NAMES_A_VIDEO =
      Pattern.compile("(?i)(?<=[?&])(v|id|path|name|(video|file)(_?(id|name))?)=[^&#?]*+");

  /** A path that names a file, and not a script, needs no parameter to say which video it is. */
  private static final Pattern FILE_NAME =
      Pattern.compile("(?i)(?<!/)/[^/]*\\.(?!php|aspx?|cgi|jsp|html?)[a-z0-9]{2,4}$");

  private static final int LONGEST_FILE_NAME = 300;
  private static final String AFTER_AN_ADDRESS = ".,;:!?')]}";

  private Secrets() {}

  /** Cleans a user's text, in which only the parameters' names tell that they grant access. */
  public static String removeFrom(String text) {
    return clean(text, Secrets::hasCredential);
  }

  /** Cleans a message. Its web addresses were fetched, so any query may be what granted that. */
  public static String removeFromMessage(String text) {
    boolean web = text.contains("http://") || text.contains("https://");
    return clean(text, some -> (web && some.startsWith("?")) || hasCredential(some));
  }

  /** Cleans one address that is fetched, whose query may have spaces in it. */
  public static String removeFromFetched(String path, String query) {
    return removeFrom(path) + harmless(path, query);
  }

  public static boolean hasCredential(String parameters) {
    return CREDENTIAL.matcher(parameters).find();
  }

  private static String clean(String whole, Predicate<String> grantsAccess) {
    // A manifest may have millions of cells, and a search for a character is far quicker.
    boolean hasAddress = whole.contains("://") || whole.contains(":\\/");
    if (!hasAddress && (whole.indexOf('?') < 0 || whole.indexOf('=') < 0)) {
      return whole;
    }
    boolean mayHaveLogin = hasAddress && Stream.of("@", "~", ";").anyMatch(whole::contains);
    String text = mayHaveLogin ? Logins.removeFrom(whole) : whole;
    return PARAMETERS
        .matcher(text)
        .replaceAll(
            found -> {
              int end = found.end();
              while (end > found.start() && AFTER_AN_ADDRESS.indexOf(text.charAt(end - 1)) >= 0) {
                end--;
              }
              String parameters = text.substring(found.start(), end);
              String before =
                  text.substring(Math.max(0, found.start() - LONGEST_FILE_NAME), found.start());
              return Matcher.quoteReplacement(
                  grantsAccess.test(parameters)
                      ? harmless(before, parameters) + text.substring(end, found.end())
                      : found.group());
            });
  }

  /** Returns what stays of parameters that may grant access. */
  private static String harmless(String path, String parameters) {
    if (!parameters.startsWith("?") || FILE_NAME.matcher(path).find()) {
      return "";
    }
    String kept =
        NAMES_A_VIDEO
            .matcher(parameters)
            .results()
            .map(MatchResult::group)
            .filter(parameter -> !hasCredential(parameter))
            .collect(joining("&"));
    return kept.isEmpty() ? "" : "?" + kept;
  }
}
