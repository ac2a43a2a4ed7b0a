package io.framemill.internal.isolate;

import io.framemill.internal.Sink;
import java.io.IOException;

/** A thread or a child process that runs one task after another. */
interface Worker<S> {
  /**
   * Hands over the task's products and heartbeats on the calling thread, and returns how it ended.
   */
  Message run(Task<S, ?, ?> task, Sink<Object> output) throws IOException;

  /** Frees what it kept. */
  void close();

  /** Gives it up, whatever it is doing. */
  void abandon();
}
