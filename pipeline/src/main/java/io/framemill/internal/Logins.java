package io.framemill.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@link Secrets} before an address's query: a user and password, and tokens in its path. */
final class Logins {
  /** What follows a scheme, even in JSON, up to the next scheme or to where prose goes on. */
  private static final Pattern ADDRESS =
      Pattern.compile("(?<=://|:\\\\/\\\\/)[\\p{L}!-~&&[^\"<>]]*?(?=://|[^\\p{L}!-~]|[\"<>]|$)");

  /** A space would end an address, but not a password that an at sign soon follows. */
  private static final Pattern SPACED_PASSWORD =
      Pattern.compile("(?<=://)[\\w%-]++:(?![\\s\\d])[^/@\"\\s]*+ [^/@\"\\n]{0,64}+(?=@)");

  /** Akamai and servlets put their tokens into the path. */
  private static final Pattern FIELDS = Pattern.compile("/[^/?#~]*+~[^/?#]*+|;[^/?#]*+");

  /** A host that cannot be taken for a part of a user's name or password. */
  private static final String HOST = "(?:[\\w-]++\\.[\\w.-]++|localhost|\\[[\\w:]++])(?::\\d++)?";

  private static final Pattern HOST_FIRST =
      Pattern.compile("[\\w.-]*+[/?#,)\\\\]|" + HOST + "[/?,)\\\\]");
  private static final Pattern HOST_AND_PORT = Pattern.compile("[\\w-]++:\\d++/");
  private static final Pattern BEFORE_HOST = Pattern.compile("@(?=" + HOST + "(?:[/?]|$))");

  private Logins() {}

  static String removeFrom(String whole) {
    String text = SPACED_PASSWORD.matcher(whole).replaceAll("user:");
    return ADDRESS
        .matcher(text)
        .replaceAll(
            found -> {
              boolean web =
                  Stream.of("http://", "https://")
                      .anyMatch(scheme -> text.startsWith(scheme, found.start() - scheme.length()));
              return Matcher.quoteReplacement(withoutFields(withoutUser(found.group(), web)));
            });
  }

  /** People leave any character in a password unescaped, so it ends only where a host follows. */
  private static String withoutUser(String address, boolean web) {
    if (HOST_FIRST.matcher(address).lookingAt()
        || (web && HOST_AND_PORT.matcher(address).lookingAt())) {
      return address;
    }
    Matcher end = BEFORE_HOST.matcher(address);
    return address.substring(end.find() ? end.end() : address.lastIndexOf('@') + 1);
  }

  private static String withoutFields(String address) {
    String path = address.split("[?#]", 2)[0];
    return FIELDS
            .matcher(path)
            .replaceAll(fields -> Secrets.hasCredential(fields.group()) ? "" : "$0")
        + address.substring(path.length());
  }
}
