package io.framemill.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Does the same for many files at once, since most of the time goes into waiting for each. */
public final class Parallel {
  private static final int THREADS = 16;

  @FunctionalInterface
  public interface Step<T, R> {
    R on(T each) throws IOException;
  }

  private Parallel() {}

  /** Returns the results in order, or throws the first failure. */
  public static <T, R> List<R> map(List<T> all, Step<T, R> step) throws IOException {
    return map(all, THREADS, step);
  }

  public static <T, R> List<R> map(List<T> all, int threads, Step<T, R> step) throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(threads, Daemons.named("files"));
    try {
      List<R> results = new ArrayList<>();
      for (Future<R> result : all.stream().map(each -> pool.submit(() -> step.on(each))).toList()) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    } finally {
      pool.shutdownNow();
    }
  }

  public static <T> void forEach(List<T> all, Sink<T> step) throws IOException {
    map(
        all,
        each -> {
          step.accept(each);
          return true;
        });
  }
}
