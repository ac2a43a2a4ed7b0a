package io.framemill.internal.pass;

import io.framemill.internal.isolate.Task;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/**
 * Hands a pass's products over in order, each once the answers that it needs have come. Decoding
 * goes on meanwhile, as far as the budget allows.
 */
final class Outbox<T> {
  /** However small they are, more clips under way would only make a server's queue longer. */
  private static final int MAX_WAITING = 64;

  private record Waiting<T>(
      long bytes, List<Extractors.Work> awaited, Function<List<Value>, T> completed) {}

  private final MemoryBudget budget;
  private final Task.Output<T> output;
  private final Queue<Waiting<T>> waiting = new ArrayDeque<>();

  Outbox(MemoryBudget budget, Task.Output<T> output) {
    this.budget = budget;
    this.output = output;
  }

  /** Takes a product of some size, as the function that completes it with the answers' values. */
  void add(long bytes, List<Extractors.Work> awaited, Function<List<Value>, T> completed)
      throws VideoException, IOException {
    waiting.add(new Waiting<>(bytes, awaited, completed));
    budget.addRows(bytes);
    while (!waiting.isEmpty()
        && (waiting.size() > MAX_WAITING
            || budget.roomForRows() < 0
            || waiting.element().awaited.stream().allMatch(Extractors.Work::isAnswered))) {
      sendFirst();
    }
  }

  /** Waits for all that is left. */
  void finish() throws VideoException, IOException {
    while (!waiting.isEmpty()) {
      sendFirst();
    }
  }

  private void sendFirst() throws VideoException, IOException {
    Waiting<T> first = waiting.remove();
    List<Value> values = new ArrayList<>();
    for (Extractors.Work work : first.awaited) {
      values.addAll(work.values());
    }
    output.accept(first.completed.apply(values));
    budget.addRows(-first.bytes);
  }
}
