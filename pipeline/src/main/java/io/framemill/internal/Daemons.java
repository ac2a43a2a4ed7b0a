package io.framemill.internal;

import java.util.concurrent.ThreadFactory;

/** Makes threads that do not keep the process alive. */
public final class Daemons {
  private Daemons() {}

  public static ThreadFactory named(String purpose) {
    return body -> {
      Thread thread = new Thread(body, "framemill-" + purpose);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static void start(String purpose, Runnable body) {
    named(purpose).newThread(body).start();
  }
}
