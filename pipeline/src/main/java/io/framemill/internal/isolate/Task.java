package io.framemill.internal.isolate;

import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;

/**
 * Work that may hang or crash, and so runs under a {@link Supervisor}.
 *
 * @param <S> what its worker keeps from one task to the next
 * @param <P> what it hands over as it goes
 * @param <R> what it returns
 */
@FunctionalInterface
public interface Task<S, P, R> extends Serializable {
  R run(S state, Output<P> output) throws VideoException, IOException;

  /** Takes what a task hands over. */
  @FunctionalInterface
  interface Output<P> {
    void accept(P product) throws VideoException;
  }
}
