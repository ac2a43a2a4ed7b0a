package io.framemill.internal.archive;

import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Storage;
import io.framemill.internal.storage.Traffic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The indexes of the archives that paths have led through, so that a process scans each once. */
final class ArchiveIndexes {
  /** Some hundred bytes each. The latest index stays, however large. */
  private static final int MAX_MEMBERS = 500_000;

  /** The one that was used last is last. */
  private static final Map<FileInfo, Entry> ENTRIES = new LinkedHashMap<>(16, 0.75f, true);

  private static final class Entry {
    private final ReentrantLock scanning = new ReentrantLock();
    private volatile Archive.@Nullable Index index;

    int members() {
      Archive.Index known = index;
      return known == null ? 0 : known.members().size();
    }
  }

  private ArchiveIndexes() {}

  static Archive.Index of(Storage storage, FileInfo archive, Traffic traffic) throws IOException {
    Entry entry = entryOf(archive);
    Archive.Index known = entry.index;
    if (known != null) {
      return known;
    }
    traffic.expect(archive.size());
    try {
      entry.scanning.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was interrupted");
    }
    try {
      known = entry.index;
      if (known == null) {
        known = scan(storage, archive);
        entry.index = known;
        forgetOldest();
      }
      return known;
    } finally {
      entry.scanning.unlock();
    }
  }

  /** What the scan reads is no cost of the video that happened to come first. */
  private static Archive.Index scan(Storage storage, FileInfo file) throws IOException {
    try (Archive archive = new Archive(storage, file, name -> false)) {
      return archive.index();
    }
  }

  private static synchronized Entry entryOf(FileInfo archive) {
    return ENTRIES.computeIfAbsent(archive, any -> new Entry());
  }

  private static synchronized void forgetOldest() {
    long members = ENTRIES.values().stream().mapToLong(Entry::members).sum();
    for (Iterator<Entry> oldest = ENTRIES.values().iterator();
        members > MAX_MEMBERS && ENTRIES.size() > 1; ) {
      members -= oldest.next().members();
      oldest.remove();
    }
  }
}
