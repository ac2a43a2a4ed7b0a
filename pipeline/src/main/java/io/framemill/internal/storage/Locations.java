package io.framemill.internal.storage;

import io.framemill.internal.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** Paths and URLs as text. A location is a URL, or else an absolute local path. */
public final class Locations {
  private static final Pattern REMOTE =
      Pattern.compile(
          "(?i)(?!file)(https|" + String.join("|", Store.Provider.BY_SCHEME.keySet()) + ")://");
  private static final Pattern SCHEME = Pattern.compile("(?i)synthetic:|[a-z][a-z0-9+.-]+://");

  private static final Pattern HIDDEN = Pattern.compile("(^|/)\\.(?!\\./)");

  private Locations() {}

  public static boolean isRemote(String location) {
    return REMOTE.matcher(location).lookingAt();
  }

  public static boolean isHttp(String location) {
    return isRemote(location) && location.regionMatches(true, 0, "http", 0, 4);
  }

  public static boolean isLocal(String location) {
    return location.startsWith("/") || location.regionMatches(true, 0, "file:/", 0, 6);
  }

  /** Returns the scheme under which a location's store is registered. */
  public static String scheme(String location) {
    return isLocal(location)
        ? "file"
        : isHttp(location)
            ? "http"
            : location.substring(0, Math.max(0, location.indexOf("://"))).toLowerCase(Locale.ROOT);
  }

  /** Returns whether this names something that a decoder, and no file system, understands. */
  public static boolean isNamed(String location) {
    return !isLocal(location) && !isRemote(location) && SCHEME.matcher(location).lookingAt();
  }

  /** Returns a flag's value as a location that means the same on every worker. */
  public static String absolute(String typed) {
    // A shell does not expand the tilde in --flag=~/path.
    String path =
        typed.startsWith("~/") ? System.getProperty("user.home") + typed.substring(1) : typed;
    String location = resolve(LocalPaths.location(Path.of("").toAbsolutePath()), path);
    return isLocal(location) ? LocalPaths.location(LocalPaths.path(location)) : location;
  }

  /** Returns a location with its links resolved, so that two ways to one file are equal. */
  public static String real(String location) throws IOException {
    return isLocal(location) && Files.exists(LocalPaths.path(location))
        ? LocalPaths.location(LocalPaths.path(location).toRealPath())
        : location.replaceFirst("/+$", "");
  }

  /** Returns where a path of a manifest leads, given the folder that relative ones start at. */
  public static String resolve(String folder, String path) {
    if (isLocal(path) || SCHEME.matcher(path).lookingAt()) {
      return path;
    }
    String relative = path.startsWith("./") ? path.replaceFirst("^(\\./)+", "") : path;
    if (relative.equals(".") || relative.isEmpty()) {
      return folder;
    }
    if (isRemote(folder) && relative.startsWith("../")) {
      return resolve(parent(folder), relative.substring(3));
    }
    return inside(folder, relative);
  }

  /**
   * Returns the location of a name in a folder or an archive, with nothing in the name resolved.
   */
  static String inside(String folder, String name) {
    return child(withoutQuery(folder), isEscaped(folder) ? LocalPaths.escape(name) : name)
        + query(folder);
  }

  public static String withoutQuery(String location) {
    return location.substring(0, location.length() - query(location).length());
  }

  public static boolean isEscaped(String location) {
    return isHttp(location) || location.startsWith("file:");
  }

  /** Returns a URL's query with its question mark, or an empty text. */
  public static String query(String location) {
    return isHttp(location) && location.contains("?")
        ? location.substring(location.indexOf('?'))
        : "";
  }

  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  public static String parent(String location) {
    String path = withoutQuery(location).replaceFirst("/+$", "");
    return path.substring(0, Math.max(Math.min(1, path.length()), path.lastIndexOf('/')));
  }

  public static String name(String location) {
    String path = scrub(withoutQuery(location)).replaceFirst("/+$", "");
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Returns the part of a listed file's location that follows the folder. */
  public static String relative(String folder, String location) {
    boolean escaped = location.startsWith("file:") && !folder.startsWith("file:");
    String prefix =
        child(escaped ? "file://" + LocalPaths.escape(folder) : withoutQuery(folder), "");
    return withoutQuery(location).substring(prefix.length());
  }

  /**
   * Returns whether a path from a folder is a file's, is not hidden, and is no deeper than asked.
   */
  public static boolean isListed(String path, int depth) {
    return !path.isEmpty()
        && !path.endsWith("/")
        && !HIDDEN.matcher(path).find()
        && path.chars().filter(c -> c == '/').count() < depth;
  }

  /** Returns the extension in lower case, or an empty text. */
  public static String extension(String location) {
    String name = name(location);
    return name.contains(".")
        ? name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)
        : "";
  }

  /** Returns a location without what may grant access to it, so that it can be shown or stored. */
  public static String scrub(String location) {
    if (isHttp(location)) {
      return Secrets.removeFromFetched(withoutQuery(location), query(location));
    }
    return isLocal(location) || !location.contains("://") ? location : Secrets.removeFrom(location);
  }
}
