package io.framemill.internal.pass;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.OpenExtractors;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Extractor;
import io.framemill.spi.Measure;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Some of a job's extractors, as one pass uses them. */
final class Extractors implements AutoCloseable {
  /** So much of the time in which a model loads does not count as the video's. */
  private static final double SECONDS_TO_OPEN = 1800;

  /** An open extractor of frames, and the preview that this pass's thread takes for it. */
  private record Viewer<P>(
      PluginInstance<Extractor<?>> plugin, Extractor<P> extractor, Measure.Preview<P> preview) {
    static <P> Viewer<P> of(PluginInstance<Extractor<?>> plugin, Extractor<P> extractor)
        throws VideoException, IOException {
      return new Viewer<>(plugin, extractor, plugin.call(it -> extractor.preview()));
    }

    Viewing<P> begin(RowHeader clip, VideoWorker worker) throws VideoException, IOException {
      return new Viewing<>(new ExtractorRun<>(plugin, extractor, clip, worker), preview);
    }
  }

  /** Such an extractor at work on a clip. */
  private record Viewing<P>(ExtractorRun<P> run, Measure.Preview<P> preview) {
    void show(int slot, SourceFrame frame) throws VideoException, IOException {
      run.add(slot, it -> frame.preview(preview));
    }
  }

  /** An open extractor of sound. */
  private record Listener(PluginInstance<Extractor<?>> plugin, SoundExtractor extractor) {}

  private final VideoWorker worker;
  private final List<Viewer<?>> viewers = new ArrayList<>();
  private final List<Listener> listeners = new ArrayList<>();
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
          if (open.instance() instanceof SoundExtractor listener) {
            listeners.add(new Listener(open, listener));
          } else {
            viewers.add(Viewer.of(open, open.instance()));
          }
        }
      }
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  /** Returns whether an extractor works after the resize. All others work on the source. */
  static boolean needsStoredFrames(PluginInstance<Extractor<?>> plugin) {
    return plugin.instance().needs() == Extractor.Needs.STORED_FRAMES;
  }

  boolean isEmpty() {
    return viewers.isEmpty() && listeners.isEmpty();
  }

  boolean seeFrames() {
    return !viewers.isEmpty();
  }

  /** Has the previews of a frame made, which it then keeps. */
  void preview(SourceFrame frame) throws VideoException, IOException {
    for (Viewer<?> viewer : viewers) {
      viewer.plugin.run(it -> frame.preview(viewer.preview));
    }
  }

  Work on(PlannedClip clip) {
    return new Work(clip.whole(), clip.sound());
  }

  /** Starts on a view that has left its video, and so has only its stored frames. */
  Work on(RowHeader view) {
    return new Work(
        view,
        () -> {
          throw new IllegalStateException("a stored view has no sound to hear");
        });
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

  /**
   * Their work on a clip, or on one view. It starts with the first frame, and listens at the end.
   */
  final class Work implements FrameAssembler.Buffer {
    private final RowHeader clip;
    private final Supplier<ClipSound> sound;
    private final List<Viewing<?>> viewings = new ArrayList<>();
    private final List<ExtractorRun<?>> runs = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();

    private Work(RowHeader clip, Supplier<ClipSound> sound) {
      this.clip = clip;
      this.sound = sound;
    }

    @Override
    public int[] frames() {
      return clip.frameIndices();
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      while (viewings.size() < viewers.size()) {
        Viewing<?> viewing = viewers.get(viewings.size()).begin(clip, worker);
        viewings.add(viewing);
        track(viewing.run);
      }
      for (Viewing<?> viewing : viewings) {
        viewing.show(slot, frame);
      }
    }

    private void listen(Listener listener) throws VideoException, IOException {
      ExtractorRun<Waveform> run =
          new ExtractorRun<>(listener.plugin, listener.extractor, clip, worker);
      track(run);
      AtomicInteger stretches = new AtomicInteger();
      sound
          .get()
          .read(
              listener.plugin.call(it -> listener.extractor.format()),
              stretch -> run.add(stretches.getAndIncrement(), it -> stretch));
    }

    private void track(ExtractorRun<?> run) {
      unclosed.add(run);
      runs.add(run);
    }

    @Override
    public void finish() throws VideoException, IOException {
      viewings.clear();
      for (Listener listener : listeners) {
        listen(listener);
      }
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
