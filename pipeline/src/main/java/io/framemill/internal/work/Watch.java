package io.framemill.internal.work;

import io.framemill.internal.Words;
import io.framemill.internal.config.Settings;
import io.framemill.internal.storage.Traffic;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntSupplier;

/** The clock, the thread allowance and the byte count of one task on one video. */
public final class Watch implements Traffic {
  private static final double BASE_SECONDS = 120;

  private final Settings settings;
  private final IntSupplier threads;
  private final LongAdder bytesRead = new LongAdder();
  private final long startNanos = System.nanoTime();
  private double allowedSeconds;
  private long pausedNanos;
  private OptionalLong pausedSince = OptionalLong.empty();
  private volatile boolean cancelled;

  public Watch(Settings settings, IntSupplier threads) {
    this.settings = settings;
    this.threads = threads;
    this.allowedSeconds = settings.timeoutSeconds() > 0 ? settings.timeoutSeconds() : BASE_SECONDS;
  }

  /** Allows more time for work that has come to light, unless the user set the limit. */
  synchronized void allow(double seconds) {
    allowedSeconds += settings.timeoutSeconds() > 0 ? 0 : seconds;
  }

  /** Stops the clock: time spent waiting for the disk is not the video's fault. */
  synchronized void pause() {
    pausedSince = OptionalLong.of(System.nanoTime());
  }

  synchronized void resume() {
    pausedNanos += System.nanoTime() - pausedSince.orElseThrow();
    pausedSince = OptionalLong.empty();
  }

  /** Returns the time that is left; it is negative once the limit has passed. */
  synchronized double secondsLeft() {
    return allowedSeconds
        - (pausedSince.orElse(System.nanoTime()) - startNanos - pausedNanos) / 1e9;
  }

  void cancel() {
    cancelled = true;
  }

  synchronized VideoException timeout() {
    return new VideoException(
        Reason.TIMEOUT,
        "it took longer than "
            + Words.duration(allowedSeconds)
            + "; run again, or raise --videoTimeoutSeconds");
  }

  @Override
  public void fetched(long bytes) {
    bytesRead.add(bytes);
  }

  @Override
  public void throttled(Duration wait) {
    allow(wait.toMillis() / 1e3);
  }

  long bytesRead() {
    return bytesRead.sum();
  }

  boolean cancelled() {
    return cancelled;
  }

  boolean expired() {
    return cancelled || secondsLeft() < 0;
  }

  void checkDeadline() throws VideoException {
    if (expired()) {
      throw timeout();
    }
  }

  /** Returns the options for a decoder, which may have another behind it. */
  DecodeOptions options(boolean hasFallback) {
    return new DecodeOptions() {
      @Override
      public Hdr hdr() {
        return settings.hdr();
      }

      @Override
      public boolean squarePixels() {
        return settings.squarePixels();
      }

      @Override
      public boolean salvage() {
        return settings.salvage();
      }

      @Override
      public int threads() {
        return threads.getAsInt();
      }

      @Override
      public boolean hasFallback() {
        return hasFallback;
      }

      @Override
      public boolean expired() {
        return Watch.this.expired();
      }
    };
  }
}
