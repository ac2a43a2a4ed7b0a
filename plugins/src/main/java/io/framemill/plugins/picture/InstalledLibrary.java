package io.framemill.plugins.picture;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A native library that the machine may have, and that is faster than the bundled code.
 *
 * @param variable the environment variable that names its file, or is {@code none}
 * @param name as in {@code libNAME.so}
 * @param interfaceVersion the number that ends the file's name
 */
public record InstalledLibrary(String variable, String name, int interfaceVersion) {
  /** Returns whether the user has said which file to use, or to use none. */
  public boolean isNamedIn(Map<String, String> environment) {
    return !environment.getOrDefault(variable, "").isEmpty();
  }

  /** Returns the files to try, in order, for a process with some environment variables. */
  public Stream<String> files(Map<String, String> environment) {
    if (isNamedIn(environment)) {
      return Stream.of(environment.getOrDefault(variable, "")).filter(file -> !file.equals("none"));
    }
    String file =
        "lib"
            + name
            + (System.getProperty("os.name").startsWith("Mac")
                ? "." + interfaceVersion + ".dylib"
                : ".so." + interfaceVersion);
    // The system's loader does not look in the lib beside conda's or Homebrew's programs.
    Stream<String> besidePrograms =
        Arrays.stream(environment.getOrDefault("PATH", "").split(File.pathSeparator))
            .map(Path::of)
            .filter(Path::isAbsolute)
            .map(programs -> programs.resolveSibling("lib").resolve(file))
            .filter(Files::exists)
            .map(Path::toString);
    return Stream.concat(Stream.of(file), besidePrograms);
  }
}
