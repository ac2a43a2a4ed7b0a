package io.framemill.internal.plugin;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds the jars that {@code --plugins} names. */
public final class PluginJars {
  /**
   * By location and version, so that a program gets one copy, and so one set of classes, of each.
   */
  private static final Map<FileInfo, Path> DOWNLOADED = new HashMap<>();

  private PluginJars() {}

  /** Returns them as local files, after checking that each one named brings a plugin. */
  public static List<String> of(Storage storage, @Nullable String withCommas) {
    List<String> jars = new ArrayList<>();
    for (String typed : withCommas == null ? new String[0] : withCommas.split(",")) {
      try {
        FileInfo named = storage.find(Locations.absolute(typed.strip()));
        List<FileInfo> files = named.folder() ? storage.list(named.location()) : List.of(named);
        for (FileInfo file : files) {
          if (!named.folder() || Locations.extension(file.location()).equals("jar")) {
            jars.add(checked(storage, file));
          }
        }
        if (jars.isEmpty()) {
          throw new UsageException("--plugins: there is no jar in " + named.location());
        }
      } catch (IOException e) {
        throw new UsageException(
            "--plugins: cannot read " + Locations.scrub(typed) + ": " + Words.cause(e));
      }
    }
    return jars.stream().distinct().toList();
  }

  private static String checked(Storage storage, FileInfo file) throws IOException {
    Path jar =
        Locations.isLocal(file.location())
            ? LocalPaths.path(file.location())
            : download(storage, file);
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (Catalog.SERVICES.stream()
          .allMatch(kind -> zip.getEntry("META-INF/services/" + kind.getName()) == null)) {
        throw new UsageException(
            "--plugins: "
                + Locations.scrub(file.location())
                + " registers no plugin in META-INF/services; annotate one with @AutoService, and"
                + " shade the libraries it needs into its jar");
      }
    }
    return jar.toString();
  }

  private static synchronized Path download(Storage storage, FileInfo file) throws IOException {
    Path known = DOWNLOADED.get(file);
    if (known != null && Files.exists(known)) {
      return known;
    }
    Path folder = Files.createTempDirectory("framemill-plugin");
    Path jar = folder.resolve(file.name());
    folder.toFile().deleteOnExit();
    jar.toFile().deleteOnExit();
    try (InputStream in = storage.read(file)) {
      Files.copy(in, jar);
    }
    DOWNLOADED.put(file, jar);
    return jar;
  }
}
