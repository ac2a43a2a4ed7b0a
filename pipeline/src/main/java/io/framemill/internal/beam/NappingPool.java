package io.framemill.internal.beam;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.beam.sdk.PipelineResult;

/**
 * Stops the DirectRunner's driver from spinning. The driver is a task that looks for new work and
 * submits itself again at once, so it takes a whole core whenever a thread of the pool is free.
 * Here it first naps while other tasks run, since only their end can bring new work.
 */
public final class NappingPool extends AbstractExecutorService {
  private static final long NAP_NANOS = Duration.ofMillis(1).toNanos() / 2;

  /** A task may end just before the naps begin, and then goes unnoticed for so many. */
  private static final int MAX_NAPS = 20;

  private final ThreadPoolExecutor pool;
  private final Class<?> homeOfDriver;

  private NappingPool(ThreadPoolExecutor pool, Class<?> homeOfDriver) {
    this.pool = pool;
    this.homeOfDriver = homeOfDriver;
  }

  /** Takes over the pool of a running job. Beam has no option for this, hence the reflection. */
  public static void install(PipelineResult onDirectRunner) {
    try {
      Object executor = field(onDirectRunner, "executor").get(onDirectRunner);
      Field pool = field(executor, "executorService");
      pool.set(
          executor, new NappingPool((ThreadPoolExecutor) pool.get(executor), executor.getClass()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this is not the version of Beam that Framemill was built with", e);
    }
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  public Future<?> submit(Runnable task) {
    if (!homeOfDriver.equals(task.getClass().getEnclosingClass())) {
      return pool.submit(task);
    }
    return pool.submit(
        () -> {
          napWhileOthersRun();
          task.run();
        });
  }

  private void napWhileOthersRun() {
    int running = pool.getActiveCount();
    for (int naps = 0;
        naps < MAX_NAPS
            && running > 1
            && pool.getActiveCount() == running
            && pool.getQueue().isEmpty();
        naps++) {
      LockSupport.parkNanos(NAP_NANOS);
    }
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  @Override
  public void shutdown() {
    pool.shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return pool.shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return pool.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return pool.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return pool.awaitTermination(timeout, unit);
  }
}
