package io.framemill.internal.isolate;

import java.io.Serializable;
import java.util.function.IntSupplier;

/**
 * What a {@link Supervisor} makes its workers from.
 *
 * @param timeoutSeconds the time for each task; 0 for one that grows with the work
 * @param heapMiB what its tasks need in a child process, beyond what any child does
 * @param downstream whether other workers may be waiting for this one, as decoding does for
 *     resizing
 */
public record WorkerSetup<S extends AutoCloseable>(
    State<S> state, double timeoutSeconds, int heapMiB, boolean downstream)
    implements Serializable {
  /** Makes what a worker keeps between tasks, on the thread that runs them. */
  @FunctionalInterface
  public interface State<S> extends Serializable {
    /** Takes the worker's clock, and the number of threads that it may use at any moment. */
    S create(Deadline deadline, IntSupplier threads);
  }
}
