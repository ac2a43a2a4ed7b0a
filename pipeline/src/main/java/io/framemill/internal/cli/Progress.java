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
  private long workingSince;
  private boolean closed;

  /** The launcher knows whether standard error is a terminal; Java does not. */
  Progress(PrintStream err) {
    this(err, Boolean.getBoolean("framemill.terminal"), System::nanoTime);
  }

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
    workingSince =
        what == Count.WORK_PLANNED || what == Count.CLIPS_TO_ANNOTATE
            ? nanos.getAsLong()
            : workingSince;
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
    if (!closed
        && (counts.containsKey(Count.VIDEOS_LISTED)
            || counts.containsKey(Count.CLIPS_TO_ANNOTATE))) {
      err.print(live ? CLEAR_LINE + line() : line() + "\n");
    }
  }

  private String line() {
    if (counts.containsKey(Count.CLIPS_TO_ANNOTATE)) {
      long done = get(Count.CLIPS_ANNOTATED);
      long all = get(Count.CLIPS_TO_ANNOTATE);
      return line((double) done / Math.max(1, all), done + "/" + all + " clips", done, "clips");
    }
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
    return line(
        (double) get(Count.WORK_DONE) / Math.max(1, get(Count.WORK_PLANNED)),
        get(Count.VIDEOS_DECODED) + "/" + get(Count.VIDEOS_TO_DECODE) + " videos",
        get(Count.FRAMES_WRITTEN),
        "frames");
  }

  private String line(double share, String position, long made, String unit) {
    double seconds = Math.max(1e-3, (nanos.getAsLong() - workingSince) / 1e9);
    return String.format(
        Locale.ROOT,
        "%s%s, %.0f %s/s, %d failed%s",
        bar(share),
        position,
        made / seconds,
        unit,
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
