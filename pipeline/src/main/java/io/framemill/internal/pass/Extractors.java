package io.framemill.internal.pass;

import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.OpenExtractors;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.Measure;
import io.framemill.spi.Reason;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some of a job's extractors, as one pass uses them. */
final class Extractors implements AutoCloseable {
  /** The default time limit grows by this much for each answer that has to be waited for. */
  private static final double SECONDS_AN_ANSWER = 60;

  private static final long POLL_MILLIS = 100;

  /** An open extractor, and the preview that this pass's thread takes for it. */
  private record Bound<P>(
      PluginInstance<Extractor<?>> plugin, Extractor<P> extractor, Measure.Preview<P> preview) {
    static <P> Bound<P> of(PluginInstance<Extractor<?>> plugin, Extractor<P> extractor)
        throws VideoException, IOException {
      return new Bound<>(plugin, extractor, plugin.call(it -> extractor.preview()));
    }
  }

  /** Takes the values of a clip. */
  @FunctionalInterface
  interface Receiver {
    void accept(List<Value> values) throws VideoException, IOException;
  }

  private final VideoWorker worker;
  private final List<Bound<?>> all = new ArrayList<>();
  private final List<OpenExtractors.Use> uses = new ArrayList<>();
  private final Set<Run<?>> unclosed = new LinkedHashSet<>();

  Extractors(VideoWorker worker, Predicate<PluginInstance<Extractor<?>>> wanted)
      throws VideoException, IOException {
    this.worker = worker;
    Catalog catalog = worker.settings().catalog();
    try {
      for (PluginInstance<Extractor<?>> built : worker.settings().curation().extractors(catalog)) {
        if (wanted.test(built)) {
          OpenExtractors.Use use = OpenExtractors.use(catalog, built.spec());
          uses.add(use);
          PluginInstance<Extractor<?>> open = use.open(built);
          all.add(Bound.of(open, open.instance()));
        }
      }
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  static Predicate<PluginInstance<Extractor<?>>> needing(Extractor.Needs needs) {
    return plugin -> plugin.instance().needs() == needs;
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** Has the previews of a frame made, which it then keeps. */
  void preview(SourceFrame frame) throws VideoException, IOException {
    for (Bound<?> bound : all) {
      bound.plugin.run(it -> frame.preview(bound.preview));
    }
  }

  /** Returns their work on a clip, which starts with its first frame. */
  Answer on(RowHeader clip) {
    return new Answer(clip);
  }

  @Override
  public void close() throws VideoException, IOException {
    try {
      for (Run<?> run : List.copyOf(unclosed)) {
        run.close();
      }
    } finally {
      uses.forEach(OpenExtractors.Use::close);
    }
  }

  /** The values of one clip, or of one view. They may come some time after its last frame. */
  final class Answer implements FrameAssembler.Buffer {
    private final RowHeader clip;
    private final List<Run<?>> runs = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();

    private @Nullable Receiver atOnce;

    private Answer(RowHeader clip) {
      this.clip = clip;
    }

    /** Has {@link #finish} wait for the values, and hand them over. */
    Answer then(Receiver receiver) {
      atOnce = receiver;
      return this;
    }

    @Override
    public int[] frames() {
      return clip.frameIndices();
    }

    /** Previews are small, and what an extractor keeps of them is not known. */
    @Override
    public long bytes() {
      return 0;
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      while (runs.size() < all.size()) {
        runs.add(new Run<>(all.get(runs.size()), new Info(clip)));
      }
      for (Run<?> run : runs) {
        run.add(slot, frame);
      }
    }

    @Override
    public void finish() throws VideoException, IOException {
      for (Run<?> run : runs) {
        run.finish();
      }
      if (atOnce != null) {
        atOnce.accept(values());
      }
    }

    boolean isReady() {
      return runs.stream().allMatch(run -> run.answer.isDone());
    }

    /** Waits for the values, if need be. */
    List<Value> values() throws VideoException, IOException {
      while (!runs.isEmpty()) {
        values.addAll(runs.remove(0).await());
      }
      return values;
    }
  }

  private final class Run<P> {
    private final Bound<P> bound;
    private final Extraction<P> extraction;
    private CompletableFuture<List<Value>> answer = new CompletableFuture<>();

    Run(Bound<P> bound, ClipInfo clip) throws VideoException, IOException {
      this.bound = bound;
      extraction = bound.plugin.call(it -> bound.extractor.begin(clip));
      unclosed.add(this);
    }

    void add(int slot, SourceFrame frame) throws VideoException, IOException {
      bound.plugin.run(it -> extraction.add(slot, frame.preview(bound.preview)));
    }

    void finish() throws VideoException, IOException {
      answer = bound.plugin.call(it -> extraction.finish().toCompletableFuture());
    }

    List<Value> await() throws VideoException, IOException {
      if (!answer.isDone()) {
        worker.deadline().allow(SECONDS_AN_ANSWER);
        worker.releaseCore();
        bound.plugin.run(Extractor::flush);
      }
      List<Value> values = bound.plugin.call(it -> DeclaredValues.check(bound.plugin, poll()));
      close();
      return values;
    }

    private List<Value> poll() throws VideoException, IOException {
      while (true) {
        try {
          return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          worker.deadline().check();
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
                    .formatted(bound.plugin.spec().name(), e.getCause()),
                e);
          }
          throw bound.plugin.blame("failed with " + e.getCause(), e);
        }
      }
    }

    void close() throws VideoException, IOException {
      unclosed.remove(this);
      bound.plugin.run(it -> extraction.close());
    }
  }

  private record Info(RowHeader clip) implements ClipInfo {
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
