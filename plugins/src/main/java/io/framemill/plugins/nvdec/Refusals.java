package io.framemill.plugins.nvdec;

import io.framemill.spi.DeclinedException;
import io.framemill.spi.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Remembers what the GPUs keep refusing, to spare other videos the try.
 *
 * @param <K> what those videos have in common
 */
final class Refusals<K> {
  /** One refusal may be the video's own fault. */
  private static final int BEFORE_GIVING_UP = 3;

  private static final Duration GIVE_UP_FOR = Duration.ofMinutes(10);

  /** For a fault that may pass, such as a lack of memory. */
  private static final Duration PAUSE_FOR = Duration.ofSeconds(10);

  private static final int MAX_KEYS = 1000;

  private record Run(int inARow, long untilNanos, DeclinedException last) {}

  private final Map<K, Run> runs = new HashMap<>();

  /** Declines what has been given up, for the cause that was last seen. */
  synchronized void check(K key) throws DeclinedException {
    Run run = runs.get(key);
    if (run != null && run.inARow >= BEFORE_GIVING_UP && System.nanoTime() - run.untilNanos < 0) {
      throw new DeclinedException(run.last.reason(), String.valueOf(run.last.getMessage()));
    }
  }

  synchronized void refused(K key, DeclinedException cause) {
    if (runs.size() >= MAX_KEYS) {
      runs.clear();
    }
    Run before = runs.get(key);
    Duration time = cause.reason() == Reason.IO ? PAUSE_FOR : GIVE_UP_FOR;
    runs.put(
        key,
        new Run(before == null ? 1 : before.inARow + 1, System.nanoTime() + time.toNanos(), cause));
  }

  synchronized void served(K key) {
    runs.remove(key);
  }
}
