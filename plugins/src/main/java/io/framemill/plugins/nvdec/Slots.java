package io.framemill.plugins.nvdec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A number of slots that a process shares with its children. Each is a lock on one byte of an empty
 * file, so the system frees those of a child that is killed.
 */
final class Slots {
  /** Gives slots back. */
  @FunctionalInterface
  interface Lease extends AutoCloseable {
    @Override
    void close();
  }

  private final Optional<FileChannel> file;
  private final long firstByte;
  private final int count;
  private final Map<Integer, Optional<FileLock>> held = new HashMap<>();

  /** Those with the same file and {@code number} are shared. Without a file, none are. */
  Slots(Optional<FileChannel> file, int number, int count) {
    this.file = file;
    this.firstByte = (long) number << Integer.SIZE;
    this.count = count;
  }

  /**
   * Opens the file of this process, or of the one that started it to read videos. It has to stay
   * open: closing a file drops all of a process's locks on it.
   */
  static Optional<FileChannel> familyFile() {
    long self = ProcessHandle.current().pid();
    long head = Long.getLong("framemill.parent", self);
    Path path = Path.of(System.getProperty("java.io.tmpdir"), "framemill-gpu-" + head);
    if (head == self) {
      path.toFile().deleteOnExit();
    }
    try {
      return Optional.of(FileChannel.open(path, CREATE, WRITE, NOFOLLOW_LINKS));
    } catch (IOException e) {
      // Where the temporary folder cannot be written, no child can be started either.
      return Optional.empty();
    }
  }

  int count() {
    return count;
  }

  /** Takes so many slots, or none. */
  synchronized Optional<Lease> take(int wanted) {
    List<Integer> taken = new ArrayList<>();
    for (int slot = 0; slot < count && taken.size() < wanted; slot++) {
      if (lock(slot)) {
        taken.add(slot);
      }
    }
    if (taken.size() < wanted) {
      free(taken);
      return Optional.empty();
    }
    return Optional.of(() -> free(taken));
  }

  /** Returns how many of the first slots are taken, by any process. The lowest go first. */
  synchronized int takenAmong(int first) {
    int taken = 0;
    for (int slot = 0; slot < Math.min(first, count); slot++) {
      if (lock(slot)) {
        free(List.of(slot));
      } else {
        taken++;
      }
    }
    return taken;
  }

  private boolean lock(int slot) {
    if (held.containsKey(slot)) {
      return false;
    }
    Optional<FileLock> lock = Optional.empty();
    try {
      if (file.isPresent()) {
        lock = Optional.ofNullable(file.get().tryLock(firstByte + slot, 1, false));
        if (lock.isEmpty()) {
          return false;
        }
      }
    } catch (OverlappingFileLockException e) {
      return false;
    } catch (IOException e) {
      // On a file system without locks, the limit holds for each process.
    }
    held.put(slot, lock);
    return true;
  }

  private synchronized void free(List<Integer> slots) {
    for (int slot : slots) {
      try {
        Optional<FileLock> lock = held.remove(slot);
        if (lock != null && lock.isPresent()) {
          lock.get().release();
        }
      } catch (IOException e) {
        // Then the file is closed, and has no locks.
      }
    }
  }
}
