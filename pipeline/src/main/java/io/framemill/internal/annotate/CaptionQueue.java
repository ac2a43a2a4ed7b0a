package io.framemill.internal.annotate;

import io.framemill.internal.Daemons;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Captioner;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A process's open captioner, and its places for requests, which all threads share. */
final class CaptionQueue {
  private final PluginInstance<Captioner> captioner;
  private final Captioner.Input input;
  private final int requests;
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("caption"));

  /** The first request goes alone, so that a wrong key or model is sent once. */
  private final Semaphore places = new Semaphore(1);

  private final AtomicBoolean hasAnswered = new AtomicBoolean();
  private volatile Captioner.@Nullable UnusableException unusable;

  /** Opens a captioner, whose requests so many processes share. */
  CaptionQueue(PluginInstance<Captioner> captioner, int processes)
      throws VideoException, IOException {
    this.captioner = captioner;
    input = captioner.call(Captioner::input);
    requests = Math.max(1, captioner.call(Captioner::requests) / processes);
    captioner.run(Captioner::open);
  }

  Captioner.Input input() {
    return input;
  }

  /** Starts on a clip if a place is free, and returns the caption to come. */
  @SuppressWarnings("FutureReturnValueIgnored") // Freeing a place cannot fail.
  Optional<CompletableFuture<String>> offer(Captioner.Shown clip) {
    if (!places.tryAcquire()) {
      return Optional.empty();
    }
    CompletableFuture<String> caption = new CompletableFuture<>();
    Future<?> request =
        threads.submit(
            () -> {
              try {
                caption.complete(ask(clip));
              } catch (Throwable e) {
                caption.completeExceptionally(e);
              }
            });
    // One that is given up frees its place too, whatever its thread is doing.
    caption.whenComplete(
        (text, failure) -> {
          if (caption.isCancelled()) {
            request.cancel(true);
          }
          places.release(unusable == null && !hasAnswered.getAndSet(true) ? requests : 1);
        });
    return Optional.of(caption);
  }

  private String ask(Captioner.Shown clip) throws VideoException, IOException {
    if (unusable != null) {
      throw unusable;
    }
    try {
      String text = captioner.call(it -> it.caption(clip)).strip();
      if (text.isEmpty()) {
        throw new VideoException(Reason.REFUSED, "the answer is empty");
      }
      return text;
    } catch (Captioner.UnusableException e) {
      unusable = e;
      throw e;
    }
  }

  void close() throws VideoException, IOException {
    threads.shutdownNow();
    captioner.run(Captioner::close);
  }
}
