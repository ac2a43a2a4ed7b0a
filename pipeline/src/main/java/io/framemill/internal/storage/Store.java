package io.framemill.internal.storage;

import io.framemill.internal.Services;
import io.framemill.internal.Sink;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;

/** One kind of file system. */
public interface Store {
  /**
   * Registers a store for a scheme, by {@code @AutoService}. No store is built until it is needed.
   */
  interface Provider {
    SortedMap<String, Provider> BY_SCHEME = Services.byName(Provider.class, Provider::scheme);

    /** Returns what its locations start with, before the colon. */
    String scheme();

    Store create(Storage settings);
  }

  Optional<FileInfo> stat(String location, Traffic traffic) throws IOException;

  /** Looks at something that has to be there. */
  default FileInfo find(String location, Traffic traffic) throws IOException {
    return stat(location, traffic)
        .orElseThrow(() -> new NoSuchFileException(Locations.scrub(location)));
  }

  /** Looks at a file that has to be there, and is about to be read. */
  default StoredFile findToRead(String location, Traffic traffic) throws IOException {
    return toRead(find(location, traffic), traffic);
  }

  /** Returns a file that is about to be read, perhaps more than once. */
  default StoredFile toRead(FileInfo file, Traffic traffic) throws IOException {
    return blob(file, traffic);
  }

  default StoredFile blob(FileInfo file, Traffic traffic) {
    return new StoredFile(file, () -> open(file, traffic));
  }

  /** Opens the version of a file that was looked at. */
  ReadChannel open(FileInfo file, Traffic traffic) throws IOException;

  /**
   * Lists the files up to {@code depth} levels below a folder, in a steady order, and the
   * subfolders that cannot be looked into.
   */
  void list(String folder, int depth, Sink<FileInfo> files, Sink<String> unreadable)
      throws IOException;

  /** Starts a file. Where it needs a temporary name, that is in {@code scratchFolder}. */
  Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException;

  /** Returns whether {@link Draft.Mode#KEEP_EXISTING} holds. To find out, it may write there. */
  default boolean keepsExisting(String scratchFolder) throws IOException {
    return true;
  }

  /**
   * Frees what killed processes left of their drafts, for those locations in a folder that match.
   */
  default void discardDrafts(String folder, Predicate<String> locations) throws IOException {}

  /** Removes a file, if it is there. */
  void delete(String location) throws IOException;

  /** Lets the paths of any store go on into its files. */
  interface Layer {
    /** That of tars and zips. */
    Layer ARCHIVES = Services.first(Layer.class);

    boolean mayBeEntered(String location);

    Store over(Storage storage, Store outer);
  }
}
