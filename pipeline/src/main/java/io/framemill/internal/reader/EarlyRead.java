package io.framemill.internal.reader;

import io.framemill.internal.Daemons;
import io.framemill.internal.Sink;
import io.framemill.internal.row.Row;
import io.framemill.internal.sample.DecodeReport;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** A piece that is read before its turn, on a thread of its own, as far as its rows have room. */
final class EarlyRead {
  /** Reads the piece. */
  @FunctionalInterface
  interface Source {
    DecodeReport read(Sink<Row> rows) throws VideoException, IOException;
  }

  private final int number;
  private final int room;
  private final Semaphore freeBytes;

  /** An empty one marks the end. */
  private final BlockingQueue<Optional<Row>> waiting = new LinkedBlockingQueue<>();

  private final FutureTask<DecodeReport> result;
  private final Thread thread;

  private EarlyRead(int number, int room, Source source) {
    this.number = number;
    this.room = room;
    freeBytes = new Semaphore(room);
    result = new FutureTask<>(() -> source.read(this::hold));
    thread =
        Daemons.named("ahead")
            .newThread(
                () -> {
                  result.run();
                  waiting.add(Optional.empty());
                });
  }

  static EarlyRead start(int number, long room, Source source) {
    EarlyRead read = new EarlyRead(number, Math.toIntExact(Math.max(1, room)), source);
    read.thread.start();
    return read;
  }

  int number() {
    return number;
  }

  /** Returns the bytes of finished rows that it may hold. */
  long room() {
    return room;
  }

  private void hold(Row row) throws InterruptedIOException {
    try {
      freeBytes.acquire(sizeOf(row));
      waiting.add(Optional.of(row));
    } catch (InterruptedException e) {
      throw stopped();
    }
  }

  /** One row always fits. */
  private int sizeOf(Row row) {
    return (int) Math.min(room, row.bytes());
  }

  /** Hands over the rows that wait and those that follow, and ends as the read did. */
  DecodeReport handOver(Sink<Row> rows) throws VideoException, IOException {
    try {
      for (Optional<Row> row = waiting.take(); row.isPresent(); row = waiting.take()) {
        rows.accept(row.get());
        freeBytes.release(sizeOf(row.get()));
      }
      return result.get();
    } catch (InterruptedException e) {
      throw stopped();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof VideoException verdict) {
        throw verdict;
      } else if (e.getCause() instanceof IOException failure) {
        throw failure;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  private static InterruptedIOException stopped() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("the job was stopped");
  }

  /** Stops it, if it still runs, and returns once its reader is free. No video can delay that. */
  void cancel() {
    thread.interrupt();
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
