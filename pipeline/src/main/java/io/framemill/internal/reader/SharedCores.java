package io.framemill.internal.reader;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/** What the threads of a process know together: whether a device decodes, and which cores idle. */
final class SharedCores {
  static final SharedCores OF_PROCESS =
      new SharedCores(Runtime.getRuntime().availableProcessors(), new Load(), System::nanoTime);

  /** Long enough for the system's counts of time, which move in steps of 10 ms. */
  private static final Duration SAMPLE = Duration.ofMillis(250);

  /** A cluster's worker outlives a job, and the next job may have nothing for the device. */
  private static final Duration DEVICE_MEMORY = Duration.ofSeconds(10);

  /** So much is never lent, so that a thread which feeds a device finds a core at once. */
  private static final double RESERVE = 0.25;

  private final int cores;
  private final DoubleSupplier load;
  private final LongSupplier nanos;
  private long sampleEnds;
  private long deviceIsForgotten;
  private int lent;
  private int lendable;

  /** Takes what gives the busy share of the cores since it was last asked. */
  SharedCores(int cores, DoubleSupplier load, LongSupplier nanos) {
    this.cores = cores;
    this.load = load;
    this.nanos = nanos;
    sampleEnds = nanos.getAsLong();
    deviceIsForgotten = sampleEnds;
  }

  /** The machine's load, or the process's if that is higher, as where it is held to some cores. */
  private static final class Load implements DoubleSupplier {
    private long askedAt = System.nanoTime();
    private long usedThen;

    @Override
    public double getAsDouble() {
      OperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      long now = System.nanoTime();
      long used = system.getProcessCpuTime();
      double own =
          (double) (used - usedThen) / Math.max(1, now - askedAt) / system.getAvailableProcessors();
      askedAt = now;
      usedThen = used;
      return Math.max(own, system.getCpuLoad());
    }
  }

  synchronized void deviceTookARead() {
    deviceIsForgotten = nanos.getAsLong() + DEVICE_MEMORY.toNanos();
  }

  synchronized boolean deviceIsInUse() {
    return nanos.getAsLong() - deviceIsForgotten < 0;
  }

  /** Lends a core if one has lately been idle. It has to be given back. */
  synchronized boolean borrow() {
    if (nanos.getAsLong() - sampleEnds >= 0) {
      sampleEnds = nanos.getAsLong() + SAMPLE.toNanos();
      double share = 1 - RESERVE;
      // A read that waits for its file leaves the core that it borrowed idle, hence the bound.
      lendable = (int) Math.min(share * cores, lent + (share - load.getAsDouble()) * cores);
    }
    if (lent >= lendable) {
      return false;
    }
    lent++;
    return true;
  }

  synchronized void giveBack() {
    lent--;
  }
}
