package io.framemill.spi;

import java.io.IOException;
import java.util.Optional;

/** Looks for files on a disk, in a bucket or on a web server, with the job's own access. */
@FunctionalInterface
public interface FileFinder {
  /** Returns the file at a path or URL as a user types it, or nothing if there is no file. */
  Optional<Blob> find(String location) throws IOException;
}
