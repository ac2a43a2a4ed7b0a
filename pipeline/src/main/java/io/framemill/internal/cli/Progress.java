package io.framemill.internal.cli;

import io.framemill.internal.Daemons;
import io.framemill.internal.Reporter;
import io.framemill.internal.Words;
import io.framemill.spi.Reason;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Shows how a run is getting on: as a live bar on a terminal, else as a plain line now and then.
 */
final class Progress implements Reporter, AutoCloseable {
  private static final int BAR_WIDTH = 20;
  private static final long LIVE_MILLIS = 250;
  private static final long PLAIN_MILLIS = 10_000;
  private static final String CLEAR_LINE = "\r\u001b[K";

  private final PrintStream err;
  private final boolean live;
  private final LongSupplier nanos;
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final Set<String> notes = new HashSet<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("progress"));
  private long failures;
  private long decodingSince;
  private boolean closed;

  Progress(PrintStream err, boolean live, LongSupplier nanos) {
    this.err = err;
    this.live = live;
    this.nanos = nanos;
    every(live ? LIVE_MILLIS : PLAIN_MILLIS, this::show);
  }

  /** Looks for news now and then, until this is closed. */
  void poll(Runnable look) {
    every(PLAIN_MILLIS, look);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  private void every(long millis, Runnable action) {
    timer.scheduleWithFixedDelay(action, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void count(Count what, long amount) {
    counts.merge(what, amount, Long::sum);
    decodingSince = what == Count.WORK_PLANNED ? nanos.getAsLong() : decodingSince;
  }

  @Override
  public synchronized void failure(Reason reason) {
    failures += reason.isSkip() ? 0 : 1;
  }

  @Override
  public synchronized void note(String text) {
    // A runner may repeat a step.
    if (notes.add(text)) {
      err.println((live ? CLEAR_LINE : "") + text);
    }
  }

  synchronized boolean hasPlan() {
    return notes.stream().anyMatch(note -> note.startsWith("Plan:"));
  }

  synchronized long get(Count what) {
    return counts.getOrDefault(what, 0L);
  }

  synchronized void show() {
    if (!closed && counts.containsKey(Count.VIDEOS_LISTED)) {
      err.print(live ? CLEAR_LINE + line() : line() + "\n");
    }
  }

  private String line() {
    if (!counts.containsKey(Count.WORK_PLANNED)) {
      double share = (double) get(Count.VIDEOS_PLANNED) / get(Count.VIDEOS_LISTED);
      return bar(share)
          + "planning "
          + get(Count.VIDEOS_PLANNED)
          + "/"
          + get(Count.VIDEOS_LISTED)
          + " videos, "
          + failures
          + " failed";
    }
    double share = (double) get(Count.WORK_DONE) / Math.max(1, get(Count.WORK_PLANNED));
    double seconds = Math.max(1e-3, (nanos.getAsLong() - decodingSince) / 1e9);
    return String.format(
        Locale.ROOT,
        "%s%d/%d videos, %.0f frames/s, %d failed%s",
        bar(share),
        get(Count.VIDEOS_DECODED),
        get(Count.VIDEOS_TO_DECODE),
        get(Count.FRAMES_WRITTEN) / seconds,
        failures,
        share > 0 ? ", " + Words.duration(Math.max(0, seconds / share - seconds)) + " left" : "");
  }

  private String bar(double share) {
    int filled = (int) (BAR_WIDTH * Math.min(1, share));
    return live ? "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " : "";
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.shutdown();
    err.print(live ? CLEAR_LINE : "");
  }
}
