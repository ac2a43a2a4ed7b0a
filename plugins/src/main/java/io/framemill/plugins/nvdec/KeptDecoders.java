package io.framemill.plugins.nvdec;

import io.framemill.plugins.ffmpeg.Codec;
import io.framemill.plugins.ffmpeg.DecoderSetup;
import io.framemill.spi.VideoException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One GPU's decoders between videos. The driver makes one at a time, and takes longer over it than
 * over many a clip. It also makes closing wait, so that is done unlocked.
 */
final class KeptDecoders {
  /** As measured on a GPU, whose driver makes one at a time. */
  static final Duration TIME_TO_MAKE_ONE = Duration.ofMillis(75);

  /** A decoder's memory goes with its pictures, so it takes a slot for each such area. */
  private static final double PIXELS_A_SLOT = 1920 * 1088;

  /** A cluster's worker outlives the job, and the next one needs the memory. */
  private static final Duration MAX_IDLE = Duration.ofSeconds(30);

  private record Kept(DecoderSetup setup, Codec codec, Slots.Lease lease, long sinceNanos) {}

  private final Slots slots;
  private final Deque<Kept> oldestFirst = new ArrayDeque<>();
  private boolean expiryIsScheduled;

  KeptDecoders(Slots slots) {
    this.slots = slots;
  }

  synchronized boolean has(DecoderSetup setup) {
    return oldestFirst.stream().anyMatch(kept -> kept.setup.equals(setup));
  }

  /** Takes the latest that fits, so that those which are not needed grow old. */
  synchronized Optional<Codec> take(DecoderSetup setup) {
    for (Iterator<Kept> all = oldestFirst.descendingIterator(); all.hasNext(); ) {
      Kept kept = all.next();
      if (kept.setup.equals(setup)) {
        all.remove();
        kept.lease.close();
        return Optional.of(kept.codec);
      }
    }
    return Optional.empty();
  }

  /** Takes one that fits, as soon as there is one within so much time. */
  synchronized Optional<Codec> await(DecoderSetup setup, Duration time) throws VideoException {
    long end = System.nanoTime() + time.toNanos();
    try {
      while (!has(setup) && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      throw GpuFaults.stopped(e);
    }
    return take(setup);
  }

  /** Keeps a decoder in place of the least recently used, or else closes it. */
  void keep(DecoderSetup setup, Codec codec) {
    admit(setup, codec).forEach(Codec::close);
  }

  private synchronized List<Codec> admit(DecoderSetup setup, Codec codec) {
    int needed = (int) Math.ceil(setup.kind().size().area() / PIXELS_A_SLOT);
    List<Codec> evicted = new ArrayList<>();
    Optional<Slots.Lease> lease = slots.take(needed);
    while (lease.isEmpty() && needed <= slots.count() && !oldestFirst.isEmpty()) {
      evicted.add(evictOldest());
      lease = slots.take(needed);
    }
    if (lease.isEmpty()) {
      evicted.add(codec);
    } else {
      oldestFirst.add(new Kept(setup, codec, lease.get(), System.nanoTime()));
      scheduleExpiry();
      notifyAll();
    }
    return evicted;
  }

  /** Closes those that have not been used for so long. */
  void closeIdleFor(Duration time) {
    List<Codec> evicted = new ArrayList<>();
    synchronized (this) {
      while (!oldestFirst.isEmpty()
          && System.nanoTime() - oldestFirst.getFirst().sinceNanos >= time.toNanos()) {
        evicted.add(evictOldest());
      }
    }
    evicted.forEach(Codec::close);
  }

  private Codec evictOldest() {
    Kept oldest = oldestFirst.removeFirst();
    oldest.lease.close();
    return oldest.codec;
  }

  private synchronized void scheduleExpiry() {
    if (!expiryIsScheduled && !oldestFirst.isEmpty()) {
      expiryIsScheduled = true;
      CompletableFuture.delayedExecutor(MAX_IDLE.toSeconds(), TimeUnit.SECONDS)
          .execute(this::expire);
    }
  }

  private void expire() {
    closeIdleFor(MAX_IDLE);
    synchronized (this) {
      expiryIsScheduled = false;
      scheduleExpiry();
    }
  }
}
