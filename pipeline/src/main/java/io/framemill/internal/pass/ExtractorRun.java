package io.framemill.internal.pass;

import static java.util.stream.Collectors.joining;

import io.framemill.internal.Words;
import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.Field;
import io.framemill.spi.Reason;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One extractor's work on one clip. It holds the plugin to its contract. */
final class ExtractorRun<P> {
  /** So much of each call, and of each wait for an answer, does not count as the video's time. */
  private static final double SECONDS_A_CALL = 60;

  private static final long POLL_MILLIS = 100;

  private final PluginInstance<Extractor<?>> plugin;
  private final Extractors.Host host;
  private final Extraction<P> extraction;
  private CompletableFuture<List<Value>> answer = new CompletableFuture<>();

  ExtractorRun(
      PluginInstance<Extractor<?>> plugin,
      Extractor<P> extractor,
      ClipInfo clip,
      Extractors.Host host)
      throws VideoException, IOException {
    this.plugin = plugin;
    this.host = host;
    extraction = plugin.call(it -> extractor.begin(clip));
  }

  private void call(PluginInstance.Action<Extractor<?>> action) throws VideoException, IOException {
    try (Deadline.Excuse slowModel = host.deadline().excuse(SECONDS_A_CALL)) {
      plugin.run(action);
    }
  }

  /** Gives it a preview or a stretch of sound. Making that may be the plugin's work too. */
  void add(int slot, PluginInstance.Call<Extractor<?>, P> input)
      throws VideoException, IOException {
    call(it -> extraction.add(slot, input.on(it)));
  }

  void finish() throws VideoException, IOException {
    call(it -> answer = extraction.finish().toCompletableFuture());
  }

  boolean isAnswered() {
    return answer.isDone();
  }

  void flush() throws VideoException, IOException {
    if (!answer.isDone()) {
      call(Extractor::flush);
    }
  }

  /** Waits for the values, and returns them in the order of their fields. */
  List<Value> await() throws VideoException, IOException {
    if (!answer.isDone()) {
      host.leftForExtractor();
      flush();
    }
    try (Deadline.Excuse slowModel = host.deadline().excuse(SECONDS_A_CALL)) {
      return plugin.call(it -> checked(poll(), it.fields()));
    }
  }

  private List<Value> poll() throws VideoException, IOException {
    while (true) {
      try {
        return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        host.deadline().check();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the job was stopped");
      } catch (ExecutionException e) {
        if (e.getCause() instanceof VideoException verdict) {
          throw verdict;
        } else if (e.getCause() instanceof IOException
            || e.getCause() instanceof UncheckedIOException) {
          throw new VideoException(
              Reason.IO,
              "the measure '%s' got no answer: %s; run again to retry it"
                  .formatted(plugin.spec().name(), e.getCause()),
              e);
        }
        throw plugin.blame("failed with " + e.getCause(), e);
      }
    }
  }

  /** A shard has room for the declared values and no others, and JSON for finite numbers. */
  private List<Value> checked(List<Value> values, List<Field> declared) throws VideoException {
    List<Field> given = values.stream().map(Field::of).toList();
    if (given.size() != declared.size() || !given.containsAll(declared)) {
      throw plugin.blame("declared " + spelled(declared) + ", but gave " + spelled(given));
    }
    for (Value value : values) {
      List<Double> numbers =
          value instanceof Value.Numbers many
              ? many.numbers()
              : value instanceof Value.Scalar one ? List.of(one.number()) : List.of();
      for (double number : numbers) {
        if (!Double.isFinite(number)) {
          throw plugin.blame("gave " + number);
        }
      }
    }
    return declared.stream().map(field -> values.get(given.indexOf(field))).toList();
  }

  private static String spelled(List<Field> fields) {
    return fields.stream()
        .map(field -> field.name() + " (" + Words.of(field.type()) + ")")
        .collect(joining(", ", "[", "]"));
  }

  void close() throws VideoException, IOException {
    plugin.run(it -> extraction.close());
  }

  record Info(RowHeader clip, OptionalDouble enlargement) implements ClipInfo {
    @Override
    public String videoId() {
      return clip.video().videoId();
    }

    @Override
    public int[] frameIndices() {
      return clip.frameIndices().clone();
    }

    @Override
    public double[] timestamps() {
      return clip.timestamps().clone();
    }

    @Override
    public double sampleFps() {
      return clip.sampleFps();
    }
  }
}
