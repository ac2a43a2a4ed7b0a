package io.framemill.internal.isolate;

import com.sun.management.OperatingSystemMXBean;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;

/** The memory that the child processes of one JVM share. A worker waits until its child fits. */
final class ChildMemory {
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
  private final Semaphore spare = new Semaphore(1);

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
   * @param downstream whether those that hold the budget may be waiting for this task, as decoding
   *     does for resizing; such tasks have a spare place
   */
  Lease take(int heapMiB, boolean downstream) throws InterruptedIOException {
    int needed = Math.min(heapMiB, budgetMiB);
    try {
      if (!downstream) {
        freeMiB.acquire(needed);
      } else if (!freeMiB.tryAcquire(needed)) {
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
