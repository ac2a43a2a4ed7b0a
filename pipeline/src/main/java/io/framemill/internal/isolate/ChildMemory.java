package io.framemill.internal.isolate;

import com.sun.management.OperatingSystemMXBean;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The memory that the child processes of one JVM share. A worker waits until its child fits. */
final class ChildMemory {
  /** A child's least heap, to which room for its rows is added. */
  private static final int BASE_HEAP_MIB = 768;

  /** As much as this JVM's heap, or what the machine has beside that heap if that is less. */
  static final ChildMemory OF_MACHINE =
      new ChildMemory(
          budgetMiB(
              Runtime.getRuntime().maxMemory(),
              ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                  .getTotalMemorySize()));

  /** Gives memory back. */
  @FunctionalInterface
  interface Lease extends AutoCloseable {
    @Override
    void close();
  }

  private final int budgetMiB;
  private final Semaphore freeMiB;
  private final Map<String, Semaphore> spares = new ConcurrentHashMap<>();

  ChildMemory(int budgetMiB) {
    this.budgetMiB = budgetMiB;
    this.freeMiB = new Semaphore(budgetMiB, true);
  }

  static int budgetMiB(long heapBytes, long machineBytes) {
    return (int) Math.max(1, Math.min(heapBytes, machineBytes - heapBytes) >> 20);
  }

  /** Returns a child's heap: one core's share of the budget, or the least that it needs. */
  int heapMiB(int forTasks) {
    return Math.max(
        budgetMiB / Runtime.getRuntime().availableProcessors(), BASE_HEAP_MIB + forTasks);
  }

  /**
   * Waits for room. One child always fits.
   *
   * @param laterStep names a step for which those that hold the budget may be waiting, as decoding
   *     does for resizing. Each such step has one spare place, so that it can always go on.
   */
  Lease take(int heapMiB, @Nullable String laterStep) throws InterruptedIOException {
    int needed = Math.min(heapMiB, budgetMiB);
    try {
      if (laterStep == null) {
        freeMiB.acquire(needed);
      } else if (!freeMiB.tryAcquire(needed)) {
        Semaphore spare = spares.computeIfAbsent(laterStep, step -> new Semaphore(1));
        spare.acquire();
        return spare::release;
      }
      return () -> freeMiB.release(needed);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
  }
}
