package io.framemill.internal.dataset;

import io.framemill.UsageException;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.LocalPaths;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Keeps a second command out of a local folder. The system frees it however the process ends. */
public final class FolderLock implements Closeable {
  /** The subfolder for the drafts of whoever holds the lock. */
  public static final String SCRATCH = "tmp";

  /** Closing any channel to a locked file frees the lock, so a process must not open it twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final Optional<Path> firstCreated;

  private FolderLock(Path file, FileChannel channel, Optional<Path> firstCreated) {
    this.file = file;
    this.channel = channel;
    this.firstCreated = firstCreated;
  }

  /**
   * Locks a folder if it is local, and clears away the drafts of commands that were killed.
   *
   * @param refusal what to say if it is locked already
   */
  public static Closeable acquire(Storage storage, String folder, String refusal)
      throws IOException {
    if (!Locations.isLocal(folder)) {
      return () -> {};
    }
    Path state = LocalPaths.path(folder);
    Optional<Path> firstCreated =
        Stream.iterate(state, Files::notExists, Path::getParent).reduce((child, parent) -> parent);
    UsageException busy = new UsageException(refusal);
    Path file = Files.createDirectories(state).toRealPath().resolve("lock");
    if (!HELD.add(file)) {
      throw busy;
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() == null || Files.notExists(file)) {
        throw busy;
      }
      for (FileInfo draft : storage.list(Locations.child(folder, SCRATCH))) {
        storage.delete(draft.location());
      }
      return new FolderLock(
          file,
          channel,
          firstCreated.isEmpty() ? firstCreated : Optional.of(firstCreated.get().toRealPath()));
    } catch (IOException | RuntimeException e) {
      HELD.remove(file);
      if (channel != null) {
        channel.close();
      }
      throw e;
    }
  }

  /** A command that was refused before it wrote anything leaves no folder behind. */
  @Override
  public void close() throws IOException {
    try (channel;
        Stream<Path> state = Files.list(file.getParent())) {
      if (firstCreated.isPresent() && state.count() == 1) {
        Stream.iterate(file, path -> path.startsWith(firstCreated.get()), Path::getParent)
            .forEach(path -> path.toFile().delete());
      }
    } finally {
      HELD.remove(file);
    }
  }
}
