package io.framemill.internal.pass;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.OpenExtractors;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Extractor;
import io.framemill.spi.Measure;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Some of a job's extractors, as one pass uses them. */
final class Extractors implements AutoCloseable {
  /** So much of the time in which a model loads does not count as the video's. */
  private static final double SECONDS_TO_OPEN = 1800;

  /** An open extractor, and the preview that this pass's thread takes for it. */
  private record Bound<P>(
      PluginInstance<Extractor<?>> plugin, Extractor<P> extractor, Measure.Preview<P> preview) {
    static <P> Bound<P> of(PluginInstance<Extractor<?>> plugin, Extractor<P> extractor)
        throws VideoException, IOException {
      return new Bound<>(plugin, extractor, plugin.call(it -> extractor.preview()));
    }

    ExtractorRun<P> begin(RowHeader clip, VideoWorker worker) throws VideoException, IOException {
      return new ExtractorRun<>(plugin, extractor, preview, clip, worker);
    }
  }

  private final VideoWorker worker;
  private final List<Bound<?>> all = new ArrayList<>();
  private final List<OpenExtractors.Use> uses = new ArrayList<>();
  private final List<ExtractorRun<?>> unclosed = new ArrayList<>();

  Extractors(VideoWorker worker, Predicate<PluginInstance<Extractor<?>>> wanted)
      throws VideoException, IOException {
    this.worker = worker;
    Catalog catalog = worker.settings().catalog();
    try (Deadline.Excuse loading = worker.deadline().excuse(SECONDS_TO_OPEN)) {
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

  Work on(RowHeader clip) {
    return new Work(clip);
  }

  @Override
  public void close() {
    for (ExtractorRun<?> run : unclosed) {
      try {
        run.close();
      } catch (VideoException | IOException e) {
        // Work is left only by a pass that has failed, and that failure is the one to tell.
      }
    }
    uses.forEach(OpenExtractors.Use::close);
  }

  /** Their work on a clip, or on one view. It starts with the first frame. */
  final class Work implements FrameAssembler.Buffer {
    private final RowHeader clip;
    private final List<ExtractorRun<?>> runs = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();

    private Work(RowHeader clip) {
      this.clip = clip;
    }

    @Override
    public int[] frames() {
      return clip.frameIndices();
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      while (runs.size() < all.size()) {
        ExtractorRun<?> run = all.get(runs.size()).begin(clip, worker);
        unclosed.add(run);
        runs.add(run);
      }
      for (ExtractorRun<?> run : runs) {
        run.add(slot, frame);
      }
    }

    @Override
    public void finish() throws VideoException, IOException {
      for (ExtractorRun<?> run : runs) {
        run.finish();
      }
    }

    boolean isAnswered() {
      return runs.stream().allMatch(ExtractorRun::isAnswered);
    }

    /** Returns the values once it is finished, and waits for them if need be. */
    List<Value> values() throws VideoException, IOException {
      while (!runs.isEmpty()) {
        ExtractorRun<?> run = runs.remove(0);
        values.addAll(run.await());
        unclosed.remove(run);
        run.close();
      }
      return values;
    }
  }
}
