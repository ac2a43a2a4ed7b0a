package io.framemill.internal.storage;

import io.framemill.internal.Sink;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;

/** One kind of file system. */
interface Store {
  Optional<Item> stat(String location, Traffic traffic) throws IOException;

  /** Opens the version of a file that was looked at. */
  SeekableByteChannel open(Item file, Traffic traffic) throws IOException;

  /**
   * Lists the files up to {@code depth} levels below a folder, in a steady order, and the
   * subfolders that cannot be looked into.
   */
  void list(String folder, int depth, Sink<Item> files, Sink<String> unreadable) throws IOException;

  /** Starts a file. Where it needs a temporary name, that is in {@code scratchFolder}. */
  Draft draft(String location, String scratchFolder, Draft.Mode mode) throws IOException;

  /** Removes a file, if it is there. */
  void delete(String location) throws IOException;
}
