package io.framemill.internal.storage;

import io.framemill.internal.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;

/** A file that nobody sees until it is published whole. Closing it before that discards it. */
public interface Draft extends Closeable {
  /**
   * The name that a local one has in its scratch folder, where it stays if its process is killed.
   */
  Pattern TEMPORARY_NAME = Pattern.compile("draft-[0-9a-f]+-\\d+\\.tmp");

  /** What publishing does to a file that is already there. */
  enum Mode {
    KEEP_EXISTING,
    REPLACE
  }

  /** Returns where its bytes go. Do not close this stream. */
  OutputStream stream();

  /** Makes it visible in one step; false if another file was there first and stays. */
  boolean publish() throws IOException;

  /** Writes all of a draft, then publishes and closes it. */
  static boolean fill(Draft draft, Sink<OutputStream> content) throws IOException {
    try (draft) {
      content.accept(draft.stream());
      return draft.publish();
    }
  }
}
