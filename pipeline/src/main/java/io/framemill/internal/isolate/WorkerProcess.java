package io.framemill.internal.isolate;

import io.framemill.internal.Sink;
import java.io.IOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Runs tasks in a child process, which it borrows from the idle ones or starts. */
final class WorkerProcess<S extends AutoCloseable> implements Worker<S> {
  private static final Queue<ChildProcess> IDLE = new ConcurrentLinkedQueue<>();

  private final WorkerSetup<S> setup;
  private final int heapMiB;
  private final ChildMemory.Lease room;
  private @Nullable ChildProcess child;

  WorkerProcess(WorkerSetup<S> setup) throws IOException {
    this.setup = setup;
    heapMiB = ChildMemory.OF_MACHINE.heapMiB(setup.heapMiB());
    room = ChildMemory.OF_MACHINE.take(heapMiB, setup.laterStep());
    child = IDLE.poll();
  }

  /** A used child may die of what an earlier video did to it, so a task gets a second chance. */
  @Override
  public Message run(Task<S, ?, ?> task, Sink<Object> output) throws IOException {
    ChildMain.Assignment<S> assignment =
        new ChildMain.Assignment<>(setup, Supervisor.threads(), task);
    if (child != null) {
      Optional<Message> end = child.run(assignment, output);
      if (end.isPresent()) {
        return end.get();
      }
      child.kill();
    }
    child = ChildProcess.start(heapMiB);
    return child.run(assignment, output).orElseGet(child::crash);
  }

  @Override
  public void close() {
    if (child != null) {
      child.send(ChildMain.RELEASE);
      IDLE.add(child);
    }
    room.close();
  }

  @Override
  public void abandon() {
    if (child != null) {
      child.kill();
    }
    room.close();
  }
}
