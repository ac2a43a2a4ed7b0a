package io.framemill.internal.storage;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.framemill.internal.Hashes;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import io.framemill.spi.Blob;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reaches any location.
 *
 * @param gcsEndpoint where Cloud Storage is, if not at Google
 * @param anonymous whether to look for no credentials
 */
public record Storage(@Nullable String gcsEndpoint, boolean anonymous) implements Serializable {
  /** A depth for {@link #list} that has no limit. */
  public static final int ANY_DEPTH = Integer.MAX_VALUE;

  /** Uses Google's own endpoint and the machine's credentials, if a location needs them. */
  public static final Storage DEFAULT = new Storage(null, false);

  private static final Map<Storage, Store> GCS_CLIENTS = new ConcurrentHashMap<>();

  private Store storeOf(String location) throws IOException {
    if (Locations.isLocal(location)) {
      return new LocalStore();
    }
    if (Locations.isHttp(location)) {
      return new HttpStore();
    }
    if (Locations.isRemote(location)) {
      return GCS_CLIENTS.computeIfAbsent(this, storage -> new GcsStore(gcsEndpoint, anonymous));
    }
    throw new IOException(
        location + " is on no known file system; use a path, gs:// or http(s)://");
  }

  public Optional<Item> stat(String location) throws IOException {
    return stat(location, Traffic.IGNORED);
  }

  public Optional<Item> stat(String location, Traffic traffic) throws IOException {
    return storeOf(location).stat(location, traffic);
  }

  /** Looks at something that has to be there. */
  public Item find(String location) throws IOException {
    return find(location, Traffic.IGNORED);
  }

  public Item find(String location, Traffic traffic) throws IOException {
    return stat(location, traffic)
        .orElseThrow(() -> new NoSuchFileException(Locations.scrub(location)));
  }

  public SeekableByteChannel open(Item file) throws IOException {
    return blob(file, Traffic.IGNORED).open();
  }

  public InputStream read(Item file) throws IOException {
    return new BufferedInputStream(Channels.newInputStream(open(file)), 64 << 10);
  }

  /** Reads a file of JSON. */
  public <T> T read(Item file, Class<T> type) throws IOException {
    try (InputStream in = read(file)) {
      return Json.MAPPER.readValue(in, type);
    } catch (JsonProcessingException e) {
      throw new IOException(file.location() + " is damaged: " + e.getOriginalMessage(), e);
    }
  }

  /** Returns a file as plugins see it. */
  public Blob blob(Item file, Traffic traffic) throws IOException {
    Store store = storeOf(file.location());
    return new Blob() {
      @Override
      public String location() {
        return Locations.scrub(file.location());
      }

      @Override
      public String version() {
        // Two URLs that differ only in their query can be two files.
        return file.size()
            + "@"
            + file.version()
            + (location().equals(file.location()) ? "" : "/" + Hashes.hex(file.location()));
      }

      @Override
      public SeekableByteChannel open() throws IOException {
        return store.open(file, traffic);
      }
    };
  }

  /**
   * Streams the files up to {@code depth} levels below a folder. Hidden ones are left out.
   *
   * @param unreadable takes each subfolder that cannot be looked into
   */
  public void list(String folder, int depth, Sink<Item> files, Sink<String> unreadable)
      throws IOException {
    storeOf(folder).list(folder, depth, files, unreadable);
  }

  /** Returns the files directly in a folder. */
  public List<Item> list(String folder) throws IOException {
    List<Item> files = new ArrayList<>();
    list(folder, 1, files::add, subfolder -> {});
    return files;
  }

  /** Starts a file. Where it needs a temporary name, that is in {@code scratchFolder}. */
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException {
    return storeOf(location).draft(location, scratchFolder, mode);
  }

  public void delete(String location) throws IOException {
    storeOf(location).delete(location);
  }
}
