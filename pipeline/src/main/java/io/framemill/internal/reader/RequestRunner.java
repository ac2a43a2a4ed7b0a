package io.framemill.internal.reader;

import io.framemill.internal.Sink;
import io.framemill.internal.isolate.Supervisor;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.request.VideoLocation;
import io.framemill.internal.request.VideoRequest;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Runs one request's task after another on a worker that keeps its file open. It sees to it that a
 * file's faults are charged to no other file, and are not waited for once a request.
 */
final class RequestRunner {
  /** A fault that shows sooner costs too little to remember. */
  private static final Duration WORTH_SPARING = Duration.ofSeconds(1);

  private final Supervisor<VideoWorker> supervisor;
  private @Nullable VideoLocation latest;

  /** Whether the last request ended in a way that may be the whole file's fault. */
  private boolean inDoubt;

  private @Nullable VideoException lookUpFault;
  private @Nullable VideoException openingFault;

  RequestRunner(Supervisor<VideoWorker> supervisor) {
    this.supervisor = supervisor;
  }

  /** Runs a task that opens the request's file. */
  <P, R> R read(VideoRequest request, Task<VideoWorker, P, R> task, Sink<P> products)
      throws VideoException, IOException {
    turnTo(request);
    if (openingFault != null) {
      throw openingFault;
    }
    return run(task, products);
  }

  /** Runs a task that only looks the request's file up. */
  <R> R lookUp(VideoRequest request, Task<VideoWorker, Void, R> task)
      throws VideoException, IOException {
    turnTo(request);
    return run(task, none -> {});
  }

  boolean wasLatest(VideoRequest request) {
    return request.location().equals(latest);
  }

  private void turnTo(VideoRequest request) throws VideoException, IOException {
    if (!wasLatest(request)) {
      closeLatest();
      lookUpFault = null;
      openingFault = null;
    } else if (inDoubt) {
      closeLatest();
      lookUpFault =
          slowFault(
              (worker, none) -> {
                worker.fileOf(request, true);
                return true;
              });
      if (lookUpFault == null && openingFault == null) {
        openingFault = slowFault((worker, none) -> worker.fileOf(request, true).open().decoder());
      }
    }
    latest = request.location();
    if (lookUpFault != null) {
      throw lookUpFault;
    }
  }

  private <P, R> R run(Task<VideoWorker, P, R> task, Sink<P> products)
      throws VideoException, IOException {
    try {
      return supervisor.run(task, products);
    } catch (VideoException e) {
      inDoubt = e.reason().mayPass();
      throw e;
    }
  }

  /** Tries a step that all requests for a file share, and returns how it failed after a wait. */
  private @Nullable VideoException slowFault(Task<VideoWorker, Void, ?> step) throws IOException {
    long start = System.nanoTime();
    try {
      supervisor.call(step);
      return null;
    } catch (VideoException e) {
      boolean slow = System.nanoTime() - start >= WORTH_SPARING.toNanos();
      return slow && e.reason().mayPass() ? e : null;
    }
  }

  /** A task of its own, so that a decoder's fault in closing is charged to no request. */
  void closeLatest() throws IOException {
    try {
      if (latest != null) {
        supervisor.call(
            (worker, none) -> {
              worker.closeFile();
              return true;
            });
      }
    } catch (VideoException e) {
      // Its requests have had their answers.
    }
    latest = null;
    inDoubt = false;
  }
}
