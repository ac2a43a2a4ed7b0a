package io.framemill.internal.isolate;

import io.framemill.internal.Words;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.util.OptionalLong;

/** The time that a worker's current task has left. */
public final class Deadline {
  private static final double BASE_SECONDS = 120;

  /** The default limit allows for decoding this slowly. */
  private static final double SLOWEST_PIXELS_PER_SECOND = 5e6;

  /** Time that is not the video's. */
  public interface Excuse extends AutoCloseable {
    @Override
    void close();
  }

  private final double fixedSeconds;
  private double allowedSeconds;
  private long startNanos;
  private OptionalLong pausedSince = OptionalLong.empty();
  private volatile boolean cancelled;

  /** Starts the clock. With 0 seconds, the limit grows with the work. */
  Deadline(double fixedSeconds) {
    this.fixedSeconds = fixedSeconds;
    restart();
  }

  /** Gives the next video its own time. */
  public synchronized void restart() {
    allowedSeconds = fixedSeconds > 0 ? fixedSeconds : BASE_SECONDS;
    startNanos = System.nanoTime();
    pausedSince = OptionalLong.empty();
  }

  /** Allows more time for work that has come to light, unless the user set the limit. */
  public synchronized void allow(double seconds) {
    allowedSeconds += fixedSeconds > 0 ? 0 : seconds;
  }

  public void allowForPixels(long pixels) {
    allow(pixels / SLOWEST_PIXELS_PER_SECOND);
  }

  /** Allows the time until the result is closed, but no more than so many seconds. */
  public Excuse excuse(double most) {
    long start = System.nanoTime();
    allow(most);
    return () -> allow(Math.min(0, (System.nanoTime() - start) / 1e9 - most));
  }

  /** Stops the clock: time spent waiting for the disk is not the video's fault. */
  synchronized void pause() {
    pausedSince = OptionalLong.of(System.nanoTime());
  }

  synchronized void resume() {
    startNanos += System.nanoTime() - pausedSince.orElseThrow();
    pausedSince = OptionalLong.empty();
  }

  /** Returns the time that is left; it is negative once the limit has passed. */
  synchronized double secondsLeft() {
    return allowedSeconds - (pausedSince.orElse(System.nanoTime()) - startNanos) / 1e9;
  }

  /** Returns whether the video should wait no longer for what would only be faster. */
  public synchronized boolean isHalfGone() {
    return secondsLeft() < allowedSeconds / 2;
  }

  void cancel() {
    cancelled = true;
  }

  boolean cancelled() {
    return cancelled;
  }

  public boolean expired() {
    return cancelled || secondsLeft() < 0;
  }

  public void check() throws VideoException {
    if (expired()) {
      throw timeout();
    }
  }

  synchronized VideoException timeout() {
    return new VideoException(
        Reason.TIMEOUT,
        "it took longer than "
            + Words.duration(allowedSeconds)
            + "; run again, or raise --videoTimeoutSeconds");
  }
}
