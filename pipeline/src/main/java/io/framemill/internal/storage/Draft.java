package io.framemill.internal.storage;

import io.framemill.internal.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A file that nobody sees until it is published whole. Closing it before that discards it. */
public interface Draft extends Closeable {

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
