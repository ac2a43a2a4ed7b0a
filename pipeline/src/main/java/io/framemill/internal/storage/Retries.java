package io.framemill.internal.storage;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.framemill.internal.Secrets;
import io.framemill.internal.Words;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a request that failed in a way that may pass: a few times, or for minutes if throttled.
 */
public final class Retries {
  private static final int ATTEMPTS = 6;
  private static final int MAX_MESSAGE_CHARS = 400;
  private static final long USUAL_FIRST_WAIT_MILLIS = 250;

  /** Every other wait is in proportion to this one, so that tests can shorten them all. */
  public static final Duration FIRST_WAIT =
      Duration.ofMillis(Long.getLong("framemill.retryMillis", USUAL_FIRST_WAIT_MILLIS));

  public static final Duration LONGEST_WAIT = scaled(Duration.ofSeconds(30));

  /** A bucket takes minutes to scale up to a new job. */
  public static final Duration THROTTLING_BUDGET = scaled(Duration.ofMinutes(5));

  /** A failure that another attempt would only repeat. */
  public static final class Final extends IOException {
    private static final long serialVersionUID = 1;

    public Final(String message) {
      super(message);
    }
  }

  private static final class Throttled extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    Throttled(String message, Duration retryAfter) {
      super(message);
      this.retryAfter = retryAfter;
    }
  }

  private static final class ServerFault extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    ServerFault(String message, Duration retryAfter) {
      super(message);
      this.retryAfter = retryAfter;
    }
  }

  @FunctionalInterface
  public interface Request<T> {
    T send() throws IOException;
  }

  private Retries() {}

  private static Duration scaled(Duration usual) {
    return usual.multipliedBy(FIRST_WAIT.toMillis()).dividedBy(USUAL_FIRST_WAIT_MILLIS);
  }

  /** Returns a server's own message, if it gave one, to follow its status. */
  public static String inOwnWords(@Nullable String message) {
    String line =
        Secrets.removeFromMessage(requireNonNullElse(message, ""))
            .replaceAll("[\\s\\p{Cntrl}]+", " ")
            .strip();
    return line.isEmpty()
        ? ""
        : " (" + line.substring(0, Math.min(line.length(), MAX_MESSAGE_CHARS)) + ")";
  }

  /** Returns what to throw for an HTTP status, so that {@link #send} knows what to do next. */
  public static IOException refusal(int status, String message, Duration retryAfter) {
    if (status == 429 || status == 503) {
      return new Throttled(message, scaled(retryAfter));
    }
    return status == 408 || status >= 500
        ? new ServerFault(message, scaled(retryAfter))
        : new Final(message);
  }

  public static <T> T send(Traffic traffic, Request<T> request) throws IOException {
    try {
      return Failsafe.with(Retries.<T>whileThrottled(traffic), afterFaults()).get(request::send);
    } catch (FailsafeException e) {
      if (!(e.getCause() instanceof IOException failure)) {
        throw new InterruptedIOException("it was interrupted");
      }
      if (failure instanceof Throttled) {
        throw new IOException(
            failure.getMessage()
                + ", and would not serve it within "
                + Words.duration(THROTTLING_BUDGET.toMillis() / 1e3));
      }
      // Without the cause, whose text may hold a signed URL.
      throw isFault(failure)
          ? new IOException(
              Secrets.removeFromMessage(Words.cause(failure)) + " (tried " + ATTEMPTS + " times)")
          : failure;
    }
  }

  private static boolean isFault(Throwable failure) {
    return failure instanceof IOException
        && !(failure instanceof Final
            || failure instanceof Throttled
            || failure instanceof FileSystemException);
  }

  private static <T> RetryPolicy<T> afterFaults() {
    return RetryPolicy.<T>builder()
        .handleIf(Retries::isFault)
        .withMaxAttempts(ATTEMPTS)
        .withBackoff(FIRST_WAIT, LONGEST_WAIT)
        .withDelayFn(attempt -> waitAskedFor(attempt.getLastException()))
        .withJitter(0.5)
        .build();
  }

  /**
   * Returns twice the wait that a server named, since jitter may halve it; else what leaves it to
   * the backoff.
   */
  private static Duration waitAskedFor(@Nullable Throwable failure) {
    return failure instanceof ServerFault fault && !fault.retryAfter.isZero()
        ? Collections.min(List.of(fault.retryAfter, LONGEST_WAIT)).multipliedBy(2)
        : Duration.ofNanos(-1);
  }

  /** Failsafe's own jitter could undercut the wait that the server named, so it is added here. */
  private static <T> RetryPolicy<T> whileThrottled(Traffic traffic) {
    AtomicReference<Duration> left = new AtomicReference<>(THROTTLING_BUDGET);
    return RetryPolicy.<T>builder()
        .handle(Throttled.class)
        .withMaxRetries(-1)
        .abortOn(
            failure ->
                failure instanceof Throttled answer && answer.retryAfter.compareTo(left.get()) > 0)
        .withDelayFn(
            attempt -> {
              long backoff =
                  Math.min(
                      LONGEST_WAIT.toNanos(),
                      FIRST_WAIT.toNanos() << Math.min(10, attempt.getAttemptCount()));
              return attempt
                  .<Throttled>getLastException()
                  .retryAfter
                  .plusNanos(ThreadLocalRandom.current().nextLong(backoff / 2, backoff));
            })
        .onRetryScheduled(
            retry -> {
              left.updateAndGet(before -> before.minus(retry.getDelay()));
              traffic.throttled(retry.getDelay());
            })
        .build();
  }
}
