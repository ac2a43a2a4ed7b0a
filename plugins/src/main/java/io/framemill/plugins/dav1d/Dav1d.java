package io.framemill.plugins.dav1d;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.framemill.plugins.picture.InstalledLibrary;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A copy of the dav1d library that this process has loaded. */
public final class Dav1d {
  /** Names the library's file, or is {@code none}. */
  private static final String VARIABLE = "FRAMEMILL_DAV1D";

  /** The latest version of its interface that {@link Dav1dStream} knows, which 1.3 brought. */
  private static final int INTERFACE = 7;

  private static final InstalledLibrary LIBRARY =
      new InstalledLibrary(VARIABLE, "dav1d", INTERFACE);

  /** Turns {@code getPicture} into {@code dav1d_get_picture}. */
  private static final FunctionMapper NAMES =
      (library, method) ->
          "dav1d_" + method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);

  /** The library's functions. */
  interface Functions extends Library {
    String version();

    int versionApi();

    void defaultSettings(Pointer settings);

    int open(PointerByReference context, Pointer settings);

    @Nullable Pointer dataCreate(Pointer data, long size);

    void dataUnref(Pointer data);

    int sendData(Pointer context, Pointer data);

    int getPicture(Pointer context, Pointer picture);

    void pictureUnref(Pointer picture);

    void flush(Pointer context);

    void close(PointerByReference context);
  }

  private final Functions functions;
  private final String file;

  /** Whether it checks that each tile ends where its data does, as libaom does. */
  private final boolean checksTileEnds;

  private Dav1d(Functions functions, String file) {
    this.functions = functions;
    this.file = file;
    checksTileEnds = !functions.version().matches("1\\.[0-3]\\..*");
  }

  /** Returns the machine's dav1d, which is looked for once. */
  public static Optional<Dav1d> installed() {
    return Once.FOUND;
  }

  private static final class Once {
    static final Optional<Dav1d> FOUND = find(System.getenv());
  }

  /** Returns how to get one, for a machine on which none was found. */
  public static String howToInstall() {
    String named = System.getenv().getOrDefault(VARIABLE, "");
    String install =
        "install dav1d 1.4 or newer, as by 'conda install dav1d', 'brew install dav1d' or, from"
            + " Ubuntu 24.04 and Debian 13 on, 'apt install dav1d'";
    return switch (named) {
      case "" -> install;
      case "none" -> "unset " + VARIABLE + ", which is 'none', and " + install;
      default -> VARIABLE + "=" + named + " names no library of dav1d 1.x that loads; unset it";
    };
  }

  /** Looks for it as a process with some environment variables would. */
  public static Optional<Dav1d> find(Map<String, String> environment) {
    // An older one passes some damaged videos, so it serves only those who name it.
    return LIBRARY
        .files(environment)
        .map(Dav1d::load)
        .flatMap(Optional::stream)
        .filter(found -> found.checksTileEnds || LIBRARY.isNamedIn(environment))
        .findFirst();
  }

  private static Optional<Dav1d> load(String file) {
    try {
      Functions functions =
          Native.load(file, Functions.class, Map.of(Library.OPTION_FUNCTION_MAPPER, NAMES));
      String version = functions.version();
      // Only from 1.3 on does it tell its interface.
      boolean known =
          version.matches("1\\.[012]\\..*") || functions.versionApi() >> 16 == INTERFACE;
      return known ? Optional.of(new Dav1d(functions, file)) : Optional.empty();
    } catch (LinkageError absent) {
      return Optional.empty();
    }
  }

  /**
   * Starts a decoder.
   *
   * @param maxPixels the largest picture that it is to take
   */
  public Dav1dStream open(int threads, long maxPixels) {
    return new Dav1dStream(functions, threads, maxPixels);
  }

  @Override
  public String toString() {
    return "dav1d "
        + functions.version()
        + " ("
        + file
        + ")"
        + (checksTileEnds ? "" : "; 1.4 or newer would notice more damage");
  }
}
