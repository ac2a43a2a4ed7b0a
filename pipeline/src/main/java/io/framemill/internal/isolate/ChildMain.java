package io.framemill.internal.isolate;

import io.framemill.internal.Daemons;
import io.framemill.internal.Sink;
import io.framemill.internal.plugin.OpenPlugins;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The main class of a {@link ChildProcess}. It ends with its parent, or after a while unused. */
public final class ChildMain {
  /** Tells the child to free what it kept, since the next task is another worker's. */
  static final String RELEASE = "release";

  private static final long IDLE_SECONDS = 60;
  private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(2);

  record Assignment<S extends AutoCloseable>(WorkerSetup<S> setup, int threads, Task<S, ?, ?> task)
      implements Serializable {}

  private final BlockingQueue<Object> requests = new LinkedBlockingQueue<>();
  private final OpenPlugins.Lease extractors = OpenPlugins.lease();
  private volatile int threads;
  private @Nullable Worker<?> worker;

  private ChildMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    ChildMain child = new ChildMain();
    Daemons.start("requests", child::listen);
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]));
        ObjectOutputStream replies =
            new ObjectOutputStream(
                new BufferedOutputStream(Channels.newOutputStream(socket), 1 << 16))) {
      replies.flush();
      child.serve(
          said -> {
            replies.writeObject(said);
            replies.reset();
            replies.flush();
          });
    } finally {
      child.end();
    }
  }

  private void serve(Sink<Object> replies) throws IOException, InterruptedException {
    for (Object next; (next = requests.poll(IDLE_SECONDS, TimeUnit.SECONDS)) != null; ) {
      if (next instanceof Assignment<?> assignment) {
        replies.accept(run(assignment, replies));
      } else if (worker != null) {
        worker.close();
        worker = null;
      }
    }
  }

  @SuppressWarnings("unchecked") // Until a release, all tasks come from one worker.
  private <S extends AutoCloseable> Message run(Assignment<S> assignment, Sink<Object> replies)
      throws IOException {
    threads = assignment.threads;
    worker = worker == null ? new WorkerThread<>(assignment.setup, () -> threads) : worker;
    return ((Worker<S>) worker).run(assignment.task, replies);
  }

  private void listen() {
    try (ObjectInputStream in = new ObjectInputStream(System.in)) {
      while (true) {
        requests.add(in.readObject());
      }
    } catch (IOException | ClassNotFoundException e) {
      end();
    }
  }

  /** No plugin that is slow to close can keep it alive. */
  private void end() {
    Daemons.start(
        "end",
        () -> {
          LockSupport.parkNanos(TIME_TO_CLOSE.toNanos());
          Runtime.getRuntime().halt(0);
        });
    try {
      extractors.close();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
