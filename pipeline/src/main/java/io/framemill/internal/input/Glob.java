package io.framemill.internal.input;

import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A path with {@code *}, {@code **}, {@code ?}, {@code [a-z]}, <code>{a,b}</code> or <code>{00..12}
 * </code> in it.
 *
 * @param folder the part before the first of those
 * @param text the part from there on
 * @param rest matches paths relative to the folder
 * @param depth how many levels below the folder a match can lie
 */
record Glob(String folder, String text, Pattern rest, int depth) {
  private static final int MAX_NAMED = 5;
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern RANGE = Pattern.compile("\\{(0*\\d{1,5})\\.\\.(0*\\d{1,5})}");
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\\*\\*/?|\\[[^\\]\\[\\\\]+]|\\{[^{}]*}|.");

  static boolean hasWildcard(String location) {
    return !Locations.isHttp(location) && WILDCARD.matcher(location).find();
  }

  private static boolean isLocalFolder(String location) {
    return Locations.isLocal(location) && Files.isDirectory(LocalPaths.path(location));
  }

  /** Reads an input at which there is nothing, and which so has to be a glob. */
  static Glob ofInput(String location) {
    Matcher wildcard = WILDCARD.matcher(location);
    if (Locations.isHttp(location) || !wildcard.find()) {
      throw new UsageException("--input: there is no file or folder " + Locations.scrub(location));
    }
    int cut = location.lastIndexOf('/', wildcard.start());
    // A folder may have brackets in its name, and the working folder is part of every location.
    for (int next = location.indexOf('/', cut + 1);
        next > 0 && next < location.length() - 1 && isLocalFolder(location.substring(0, next));
        next = location.indexOf('/', next + 1)) {
      cut = next;
    }
    String rest = location.substring(cut + 1).replaceFirst("/+$", "");
    int depth = rest.contains("**") ? Storage.ANY_DEPTH - 1 : rest.split("/", -1).length;
    try {
      return new Glob(
          location.substring(0, Math.max(1, cut)), rest, Pattern.compile(regex(rest)), depth);
    } catch (PatternSyntaxException e) {
      throw new UsageException("--input: " + location + " is no valid glob: " + e.getDescription());
    }
  }

  /** Returns whether a subfolder, or something in it, could match. */
  boolean mayMatchIn(String subfolder) {
    Matcher inside = rest.matcher(subfolder + "/");
    return rest.matcher(subfolder).matches() || inside.matches() || inside.hitEnd();
  }

  /** Returns whether it has a range of numbers, each of which promises a file. */
  boolean isNumbered() {
    return RANGE.matcher(text).find();
  }

  /** Refuses an input that lacks a number of a range, given the paths that matched. */
  void requireEveryNumber(Set<String> matched) {
    if (!isNumbered() || matched.isEmpty()) {
      return;
    }
    List<String> missing =
        numbered(text)
            .filter(
                name ->
                    !matched.contains(name)
                        && matched.stream()
                            .noneMatch(Pattern.compile(regex(name)).asMatchPredicate()))
            .limit(MAX_NAMED + 1)
            .toList();
    if (!missing.isEmpty()) {
      throw new UsageException(
          "--input: %s lacks %s%s; fetch what is missing, or write * for the numbers to take what is there"
              .formatted(
                  Locations.scrub(folder),
                  missing.stream().limit(MAX_NAMED).map(Words::quoted).collect(joining(", ")),
                  missing.size() > MAX_NAMED ? " and more" : ""));
    }
  }

  /** Returns a glob for each choice of numbers. */
  private static Stream<String> numbered(String glob) {
    Matcher range = RANGE.matcher(glob);
    return range.find()
        ? numbers(range)
            .flatMap(
                number ->
                    numbered(
                        glob.substring(0, range.start()) + number + glob.substring(range.end())))
        : Stream.of(glob);
  }

  /** As in a shell, the numbers are as wide as a first one that starts with a zero. */
  private static Stream<String> numbers(MatchResult range) {
    String format = range.group(1).startsWith("0") ? "%0" + range.group(1).length() + "d" : "%d";
    return IntStream.rangeClosed(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)))
        .mapToObj(number -> String.format(Locale.ROOT, format, number));
  }

  private static String regex(String glob) {
    return TOKEN.matcher(glob).results().map(token -> translate(token.group())).collect(joining());
  }

  private static String translate(String token) {
    if (token.length() > 1 && token.startsWith("[")) {
      return token.replaceFirst("^\\[!", "[^");
    }
    Matcher range = RANGE.matcher(token);
    if (range.matches()) {
      return numbers(range).collect(joining("|", "(?:", ")"));
    }
    if (token.length() > 1 && token.startsWith("{")) {
      return Arrays.stream(token.substring(1, token.length() - 1).split(",", -1))
          .map(Glob::regex)
          .collect(joining("|", "(?:", ")"));
    }
    return switch (token) {
      case "**/" -> "(?:.*/)?";
      case "**" -> ".*";
      case "*" -> "[^/]*";
      case "?" -> "[^/]";
      default -> Pattern.quote(token);
    };
  }
}
