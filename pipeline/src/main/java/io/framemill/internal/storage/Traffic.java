package io.framemill.internal.storage;

import java.time.Duration;

/** Hears what reading a file costs. Any thread may call it. */
public interface Traffic {
  Traffic IGNORED = new Traffic() {};

  /** Says that a file of this size is about to be read. */
  default void expect(long bytes) {}

  default void fetched(long bytes) {}

  /** Says that a request is about to wait, because the server asked for fewer of them. */
  default void throttled(Duration wait) {}
}
