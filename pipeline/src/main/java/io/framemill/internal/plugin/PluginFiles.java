package io.framemill.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.framemill.UsageException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.ReadChannel;
import io.framemill.internal.storage.Spool;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.Blob;
import io.framemill.spi.Parameter;
import io.framemill.spi.Plugin;
import io.framemill.spi.Spec;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/**
 * Sends the files that specs name to the workers. Each goes into a jar of its own, which travels as
 * a plugin's does, and the spec then names it by its content.
 */
public final class PluginFiles {
  private static final String FOLDER = "framemill-files/";
  private static final String ORIGIN = ".origin";
  private static final Pattern REFERENCE = Pattern.compile("sha256:([0-9a-f]{16})");

  /** A plugin gets the bytes in one array. */
  private static final long MAX_BYTES = Integer.MAX_VALUE - 16;

  private record Packed(String digest, Path jar) {}

  /** By location and version, so that a program reads each once. */
  private static final Map<FileInfo, Packed> PACKED = new HashMap<>();

  private final Storage storage;
  private final Catalog catalog;
  private final Set<String> jars;

  /** Takes the jars that {@code --plugins} names. */
  public PluginFiles(Storage storage, List<String> pluginJars) {
    this.storage = storage;
    catalog = Catalog.with(pluginJars);
    jars = new LinkedHashSet<>(pluginJars);
  }

  /** Returns a spec that means the same on every worker that has the {@link #jars}. */
  public Spec pack(Class<? extends Plugin> kind, Spec spec) {
    Plugin plugin = catalog.find(kind, spec.name());
    Spec packed = resolved(kind, plugin, spec);
    for (Parameter<?> parameter : plugin.parameters()) {
      String typed = packed.values().get(parameter.name());
      if (parameter.isFile() && typed != null) {
        try {
          Packed file = pack(storage, storage.find(Locations.absolute(typed)));
          jars.add(file.jar.toString());
          packed = packed.with(parameter.name(), "sha256:" + file.digest);
        } catch (IOException e) {
          throw new UsageException(
              "%s '%s': cannot read its %s: %s"
                  .formatted(Catalog.word(kind), spec.name(), parameter.name(), Words.cause(e)));
        }
      }
    }
    return packed;
  }

  private Spec resolved(Class<? extends Plugin> kind, Plugin plugin, Spec typed) {
    String subject = Catalog.word(kind) + " '" + typed.name() + "': ";
    try {
      return plugin.resolve(typed, this::fileAt);
    } catch (IllegalArgumentException e) {
      throw new UsageException(subject + Secrets.removeFromMessage(String.valueOf(e.getMessage())));
    } catch (IOException e) {
      throw new UsageException(subject + "cannot read its settings: " + Words.cause(e));
    }
  }

  private Optional<Blob> fileAt(String typed) throws IOException {
    Optional<FileInfo> file = storage.stat(Locations.absolute(typed)).filter(it -> !it.folder());
    return file.isEmpty()
        ? Optional.empty()
        : Optional.of(storage.blob(file.get(), Traffic.IGNORED));
  }

  /** Returns the plugins' jars, and those of the files so far. */
  public List<String> jars() {
    return List.copyOf(jars);
  }

  private static synchronized Packed pack(Storage storage, FileInfo file) throws IOException {
    Packed known = PACKED.get(file);
    if (known != null && Files.exists(known.jar)) {
      return known;
    }
    String origin = Locations.scrub(file.location());
    if (file.folder() || file.size() > MAX_BYTES) {
      throw new IOException(origin + " must be a file of under 2 GiB");
    }
    Path jar = Files.createTempFile("framemill-file", ".jar");
    jar.toFile().deleteOnExit();
    MessageDigest content = Hashes.sha256();
    try (InputStream in = new DigestInputStream(storage.read(file), content);
        ReadChannel copy = Spool.of(in, Traffic.IGNORED);
        ZipOutputStream zip =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      String digest = HexFormat.of().formatHex(content.digest(), 0, Long.BYTES);
      zip.setLevel(Deflater.NO_COMPRESSION);
      put(zip, digest, Channels.newInputStream(copy));
      put(zip, digest + ORIGIN, new ByteArrayInputStream(origin.getBytes(UTF_8)));
      Packed packed = new Packed(digest, jar);
      PACKED.put(file, packed);
      return packed;
    }
  }

  private static void put(ZipOutputStream zip, String name, InputStream content)
      throws IOException {
    ZipEntry entry = new ZipEntry(FOLDER + name);
    // An interrupted --overwrite is known again by its jars' bytes.
    entry.setTime(0);
    zip.putNextEntry(entry);
    content.transferTo(zip);
  }

  /** Returns the file that a packed spec's value stands for, if it stands for one. */
  static Optional<Blob> find(Catalog catalog, String value) {
    Matcher reference = REFERENCE.matcher(value);
    return reference.matches()
        ? Optional.of(new Resource(catalog.loader(), reference.group(1)))
        : Optional.empty();
  }

  private record Resource(ClassLoader loader, String version) implements Blob {
    private byte[] read(String name) throws IOException {
      try (InputStream in = loader.getResourceAsStream(FOLDER + name)) {
        if (in == null) {
          throw new IOException(
              "the file "
                  + this
                  + " has not reached this worker; let the runner stage the job's files");
        }
        return in.readAllBytes();
      }
    }

    @Override
    public String location() {
      try {
        return new String(read(version + ORIGIN), UTF_8);
      } catch (IOException e) {
        return toString();
      }
    }

    @Override
    public SeekableByteChannel open() throws IOException {
      return new SeekableInMemoryByteChannel(read(version));
    }

    /** Is how a dataset records it. */
    @Override
    public String toString() {
      return "sha256:" + version;
    }
  }
}
