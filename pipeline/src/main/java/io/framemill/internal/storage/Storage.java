package io.framemill.internal.storage;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.framemill.internal.Json;
import io.framemill.internal.Sink;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reaches any location.
 *
 * @param gcsEndpoint where Cloud Storage is, if not at Google
 * @param anonymous whether to look for no credentials of Google's
 * @param s3Endpoint where S3 is, if not where AWS's own settings say
 * @param gcsUserProject the project that pays for requests to Cloud Storage, if not the owner
 * @param s3RequesterPays whether the caller agrees to pay for requests to S3
 */
public record Storage(
    @Nullable String gcsEndpoint,
    boolean anonymous,
    @Nullable String s3Endpoint,
    @Nullable String gcsUserProject,
    boolean s3RequesterPays)
    implements Serializable {
  /** A depth for {@link #list} that has no limit. */
  public static final int ANY_DEPTH = Integer.MAX_VALUE;

  /** Uses the usual endpoints and the machine's credentials, if a location needs them. */
  public static final Storage DEFAULT = new Storage(null, false, null);

  /** By settings and scheme, since a store may hold connections and credentials. */
  private static final Map<List<Object>, Store> STORES = new ConcurrentHashMap<>();

  public Storage(@Nullable String gcsEndpoint, boolean anonymous, @Nullable String s3Endpoint) {
    this(gcsEndpoint, anonymous, s3Endpoint, null, false);
  }

  /** Returns the store to read a location from. */
  private Store storeOf(String location) throws IOException {
    Store store = fileSystemOf(location);
    return Store.Layer.ARCHIVES.mayBeEntered(location)
        ? Store.Layer.ARCHIVES.over(this, store)
        : store;
  }

  private Store storeOf(FileInfo file) throws IOException {
    Store store = fileSystemOf(file.location());
    return file.member() == null ? store : Store.Layer.ARCHIVES.over(this, store);
  }

  private Store fileSystemOf(String location) throws IOException {
    Store.Provider provider = Store.Provider.BY_SCHEME.get(Locations.scheme(location));
    if (provider == null) {
      throw new IOException(
          location
              + " is on no known file system; use a path, or one of the schemes "
              + String.join(", ", Store.Provider.BY_SCHEME.keySet()));
    }
    return STORES.computeIfAbsent(List.of(this, provider.scheme()), key -> provider.create(this));
  }

  public Optional<FileInfo> stat(String location) throws IOException {
    return stat(location, Traffic.IGNORED);
  }

  public Optional<FileInfo> stat(String location, Traffic traffic) throws IOException {
    return storeOf(location).stat(location, traffic);
  }

  /** Returns the place in a list of the first location at which there is something, or -1. */
  public int firstPresent(List<String> locations) throws IOException {
    IOException refusal = null;
    for (int i = 0; i < locations.size(); i++) {
      try {
        if (stat(locations.get(i)).isPresent()) {
          return i;
        }
      } catch (IOException e) {
        // Some servers forbid what they lack. Any other fault may hide a file that is there.
        if (!(e.getCause() instanceof Retries.Final)) {
          throw e;
        }
        refusal = e;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return -1;
  }

  /** Looks at something that has to be there. */
  public FileInfo find(String location) throws IOException {
    return find(location, Traffic.IGNORED);
  }

  public FileInfo find(String location, Traffic traffic) throws IOException {
    return storeOf(location).find(location, traffic);
  }

  public ReadChannel open(FileInfo file) throws IOException {
    return storeOf(file).open(file, Traffic.IGNORED);
  }

  /** Opens a file in which an offset was found, which means nothing in another version of it. */
  public ReadChannel openUnchanged(FileInfo file, Traffic traffic) throws IOException {
    ReadChannel channel = storeOf(file).open(file, traffic);
    if (mayHaveChanged(file)) {
      channel.close();
      throw file.replaced(null);
    }
    return channel;
  }

  /** Returns whether a read could now give another version. Remote reads are pinned, and cannot. */
  public boolean mayHaveChanged(FileInfo file) throws IOException {
    FileInfo whole = file.container();
    return Locations.isLocal(whole.location())
        && !stat(whole.location()).equals(Optional.of(whole));
  }

  public InputStream read(FileInfo file) throws IOException {
    return new BufferedInputStream(Channels.newInputStream(open(file)), 64 << 10);
  }

  /** Reads a file of JSON. */
  public <T> T read(FileInfo file, Class<T> type) throws IOException {
    try (InputStream in = read(file)) {
      return Json.MAPPER.readValue(in, type);
    } catch (JsonProcessingException e) {
      throw Json.damaged(file.location(), e);
    }
  }

  /** Returns a file as plugins see it. */
  public StoredFile blob(FileInfo file, Traffic traffic) throws IOException {
    return storeOf(file).blob(file, traffic);
  }

  /** The same, for a file that is about to be read. A packed member is inflated once. */
  public StoredFile toRead(FileInfo file, Traffic traffic) throws IOException {
    return storeOf(file).toRead(file, traffic);
  }

  /** Finds a file that is about to be read. A server that answers with all of it is asked once. */
  public StoredFile findToRead(String location, Traffic traffic) throws IOException {
    return storeOf(location).findToRead(location, traffic);
  }

  /**
   * Streams the files up to {@code depth} levels below a folder. Hidden ones are left out.
   *
   * @param unreadable takes each subfolder that cannot be looked into
   */
  public void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException {
    storeOf(folder).list(folder, depth, files, unreadable);
  }

  /** Returns the files directly in a folder. */
  public List<FileInfo> list(String folder) throws IOException {
    List<FileInfo> files = new ArrayList<>();
    list(folder, 1, files::add, subfolder -> {});
    return files;
  }

  /** Starts a file. Where it needs a temporary name, that is in {@code scratchFolder}. */
  public Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException {
    return fileSystemOf(location).draft(location, scratchFolder, mode);
  }

  /** Returns whether {@link Draft.Mode#KEEP_EXISTING} holds. To find out, it may write there. */
  public boolean keepsExisting(String scratchFolder) throws IOException {
    return fileSystemOf(scratchFolder).keepsExisting(scratchFolder);
  }

  /**
   * Frees what killed processes left of their drafts, for those locations in a folder that match.
   */
  public void discardDrafts(String folder, Predicate<String> locations) throws IOException {
    fileSystemOf(folder).discardDrafts(folder, locations);
  }

  /** Replaces a file in one step. */
  public void write(String location, Sink<OutputStream> content) throws IOException {
    Draft.fill(draft(location, Locations.parent(location), Draft.Mode.REPLACE), content);
  }

  public void delete(String location) throws IOException {
    fileSystemOf(location).delete(location);
  }
}
