package io.framemill.internal.work;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.Sink;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Runs tasks so that none can hang the job; and, if isolated, so that none can crash it. */
public final class Supervisor implements AutoCloseable {
  private static final int MAX_DECODER_THREADS = 16;
  private static final AtomicInteger BUSY = new AtomicInteger();

  private final boolean isolated;
  private boolean sawCrash;

  /** Counts the calling thread as busy, until it is closed. */
  public Supervisor(boolean isolated) {
    this.isolated = isolated;
    BUSY.incrementAndGet();
  }

  /** Shares the cores among the threads that have work, so the last videos get them all. */
  private static int threads() {
    return Math.max(
        1,
        Math.min(
            MAX_DECODER_THREADS,
            Runtime.getRuntime().availableProcessors() / Math.max(1, BUSY.get())));
  }

  /**
   * Runs a task, and hands its products over on the calling thread.
   *
   * @throws VideoException if the video failed
   * @throws IOException if {@code products} threw it; that is no fault of the video
   */
  @SuppressWarnings("unchecked") // Messages hold what this very task made.
  public <P, R> R run(Task<P, R> task, Sink<P> products) throws VideoException, IOException {
    AtomicReference<Message> last = new AtomicReference<>();
    Sink<Message> messages =
        message -> {
          if (message instanceof Message.Product product) {
            products.accept((P) product.value());
          } else if (!(message instanceof Message.Heartbeat)) {
            last.set(message);
          }
        };
    if (isolated) {
      ChildProcess.run(task, threads(), messages);
    } else {
      TaskThread.run(task, Supervisor::threads, messages);
    }
    if (last.get() instanceof Message.Failure failure) {
      sawCrash |= failure.reason() == Reason.CRASHED;
      throw new VideoException(failure.reason(), failure.text());
    }
    return (R) ((Message.Result) requireNonNull(last.get())).value();
  }

  /** Returns whether a task has killed its child process. */
  public boolean sawCrash() {
    return sawCrash;
  }

  @Override
  public void close() {
    BUSY.decrementAndGet();
  }
}
