package io.framemill.internal.isolate;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Daemons;
import io.framemill.internal.Sink;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks on a thread of its own, which can be left behind if it never comes back. */
final class WorkerThread<S extends AutoCloseable> implements Worker<S> {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerThread.class);

  /** How long a task whose time is up gets to notice that by itself. */
  private static final long GRACE_SECONDS = 2;

  private static final long POLL_MILLIS = 200;
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Daemons.named("video"));

  private final Deadline deadline;
  private final Supplier<S> newState;
  private final BlockingQueue<Optional<Task<S, ?, ?>>> tasks = new LinkedBlockingQueue<>();
  private final BlockingQueue<Object> replies = new SynchronousQueue<>();
  private final Future<?> loop;
  private @Nullable S state;

  WorkerThread(WorkerSetup<S> setup, IntSupplier threads) {
    deadline = new Deadline(setup.timeoutSeconds());
    newState = () -> setup.state().create(deadline, threads);
    loop = THREADS.submit(this::serve);
  }

  @Override
  public Message run(Task<S, ?, ?> task, Sink<Object> output) throws IOException {
    deadline.restart();
    tasks.add(Optional.of(task));
    try {
      while (deadline.secondsLeft() >= -GRACE_SECONDS) {
        Object said =
            requireNonNullElse(
                replies.poll(POLL_MILLIS, TimeUnit.MILLISECONDS), new Message.Heartbeat());
        if (Message.endsTask(said)) {
          return (Message) said;
        }
        output.accept(said);
      }
      return failure(deadline.timeout());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
  }

  /** Waits a little, so that the process does not end while native memory is being freed. */
  @Override
  public void close() {
    tasks.add(Optional.empty());
    try {
      loop.get(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      abandon();
    }
  }

  @Override
  public void abandon() {
    deadline.cancel();
    tasks.add(Optional.empty());
    loop.cancel(true);
  }

  private boolean serve() throws Exception {
    try {
      for (Optional<Task<S, ?, ?>> next = tasks.take(); next.isPresent(); next = tasks.take()) {
        send(outcome(next.get()));
      }
      return true;
    } finally {
      if (state != null) {
        state.close();
      }
    }
  }

  private <P> Message outcome(Task<S, P, ?> task) {
    try {
      state = state == null ? newState.get() : state;
      Object result =
          task.run(
              state,
              product -> {
                if (!send(product)) {
                  throw deadline.timeout();
                }
                deadline.resume();
              });
      return deadline.expired() ? failure(deadline.timeout()) : new Message.Result(result);
    } catch (Throwable thrown) {
      LOG.debug("A video failed", thrown);
      return failure(deadline.expired() ? deadline.timeout() : Failures.of(thrown));
    }
  }

  /** Stops the clock, and returns false if nobody is listening any more. */
  private boolean send(Object said) {
    deadline.pause();
    try {
      while (!deadline.cancelled()) {
        if (replies.offer(said, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          return true;
        }
      }
    } catch (InterruptedException e) {
      // Whoever still waits must see the time run out.
      deadline.resume();
      Thread.currentThread().interrupt();
    }
    return false;
  }

  private static Message failure(VideoException verdict) {
    return new Message.Failure(verdict.reason(), String.valueOf(verdict.getMessage()));
  }
}
