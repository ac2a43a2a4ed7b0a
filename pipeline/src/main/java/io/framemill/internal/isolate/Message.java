package io.framemill.internal.isolate;

import io.framemill.spi.Reason;
import java.io.Serializable;

/** What a worker says of a task, across threads or processes, besides its products. */
sealed interface Message extends Serializable {
  /** Says only that the worker still runs. */
  record Heartbeat() implements Message {}

  record Result(Object value) implements Message {}

  record Failure(Reason reason, String text) implements Message {}

  static boolean endsTask(Object said) {
    return said instanceof Result || said instanceof Failure;
  }
}
