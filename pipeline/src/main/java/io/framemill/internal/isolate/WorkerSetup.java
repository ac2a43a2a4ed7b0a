package io.framemill.internal.isolate;

import java.io.Serializable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Supervisor} makes its workers from.
 *
 * @param timeoutSeconds the time for each task; 0 for one that grows with the work
 * @param heapMiB what its tasks need in a child process, beyond what any child does
 * @param laterStep names its step of a pipeline, if workers of earlier steps may wait for that
 */
public record WorkerSetup<S extends AutoCloseable>(
    State<S> state, double timeoutSeconds, int heapMiB, @Nullable String laterStep)
    implements Serializable {
  /** Makes what a worker keeps between tasks, on the thread that runs them. */
  @FunctionalInterface
  public interface State<S> extends Serializable {
    /** Takes the worker's clock, and the number of threads that it may use at any moment. */
    S create(Deadline deadline, IntSupplier threads);
  }
}
