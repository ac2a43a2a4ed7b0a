package io.framemill.internal.pass;

import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.plugin.Catalog;
import io.framemill.internal.plugin.OpenPlugins;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.Spread;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.internal.video.CoreUse;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.Extractor;
import io.framemill.spi.Measure;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Some of a job's extractors, as one pass uses them. */
public final class Extractors implements AutoCloseable {
  /** So much of the time in which a model loads does not count as the video's. */
  private static final double SECONDS_TO_OPEN = 1800;

  /**
   * The thread that extractors work on.
   *
   * @param core tells whoever gave it a core when it only waits for an answer
   */
  public record Host(Catalog catalog, Deadline deadline, Supplier<CoreUse> core) {
    void leftForExtractor() {
      core.get().leftForExtractor();
    }
  }

  /** A clip's sound, in whichever format is asked for. */
  @FunctionalInterface
  public interface Heard {
    void read(SoundFormat format, SampleRange.Receiver receiver) throws VideoException, IOException;
  }

  /** An open extractor of frames, and the preview that this pass's thread takes for it. */
  private record Viewer<P>(
      PluginInstance<Extractor<?>> plugin, Extractor<P> extractor, Measure.Preview<P> preview) {
    static <P> Viewer<P> of(PluginInstance<Extractor<?>> plugin, Extractor<P> extractor)
        throws VideoException, IOException {
      return new Viewer<>(plugin, extractor, plugin.call(it -> extractor.preview()));
    }

    Viewing<P> begin(ExtractorRun.Info clip, Host host) throws VideoException, IOException {
      BitSet slots = new BitSet();
      Arrays.stream(Spread.slots(plugin.call(Extractor::maxFrames), clip.clip().frames()))
          .forEach(slots::set);
      return new Viewing<>(new ExtractorRun<>(plugin, extractor, clip, host), preview, slots);
    }
  }

  /** Such an extractor at work on a clip. */
  private record Viewing<P>(ExtractorRun<P> run, Measure.Preview<P> preview, BitSet slots) {
    void show(int slot, SourceFrame frame) throws VideoException, IOException {
      if (slots.get(slot)) {
        run.add(slot, it -> frame.preview(preview));
      }
    }
  }

  /** An open extractor of sound. */
  private record Listener(PluginInstance<Extractor<?>> plugin, SoundExtractor extractor) {}

  private final Host host;
  private final List<Viewer<?>> viewers = new ArrayList<>();
  private final List<Listener> listeners = new ArrayList<>();

  /** Those that need neither frames nor sound. */
  private final List<PluginInstance<Extractor<?>>> ofPlan = new ArrayList<>();

  private final List<OpenPlugins.Use<?>> uses = new ArrayList<>();
  private final List<ExtractorRun<?>> unclosed = new ArrayList<>();

  Extractors(VideoWorker worker, Predicate<PluginInstance<Extractor<?>>> wanted)
      throws VideoException, IOException {
    this(
        new Host(worker.settings().catalog(), worker.deadline(), worker::core),
        worker.settings().curation().extractors(worker.settings().catalog()).stream()
            .filter(wanted)
            .toList());
  }

  /** Opens those of some extractors that this process has not opened yet. */
  public Extractors(Host host, List<PluginInstance<Extractor<?>>> extractors)
      throws VideoException, IOException {
    this.host = host;
    try (Deadline.Excuse loading = host.deadline.excuse(SECONDS_TO_OPEN)) {
      for (PluginInstance<Extractor<?>> built : extractors) {
        OpenPlugins.Use<PluginInstance<Extractor<?>>> use =
            OpenPlugins.use(host.catalog, built.spec());
        uses.add(use);
        PluginInstance<Extractor<?>> open =
            use.open(
                () -> {
                  built.run(Extractor::open);
                  return built;
                },
                it -> it.run(Extractor::close));
        if (open.instance() instanceof SoundExtractor listener) {
          listeners.add(new Listener(open, listener));
        } else if (open.instance().needs() == Extractor.Needs.PLAN) {
          ofPlan.add(open);
        } else {
          viewers.add(Viewer.of(open, open.instance()));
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
    return viewers.isEmpty() && listeners.isEmpty() && ofPlan.isEmpty();
  }

  boolean seeFrames() {
    return !viewers.isEmpty();
  }

  /** Has the previews of a frame made, which it then keeps. */
  void preview(SourceFrame frame) throws VideoException, IOException {
    for (Viewer<?> viewer : viewers) {
      viewer.plugin.run(it -> frame.preview(viewer.preview));
    }
    frame.markPreviewed();
  }

  Work on(PlannedClip clip) {
    return new Work(
        new ExtractorRun.Info(clip.whole(), OptionalDouble.of(clip.enlargement())),
        (format, receiver) -> clip.sound().get().read(format, receiver));
  }

  public Work on(RowHeader view, Heard sound) {
    return new Work(new ExtractorRun.Info(view, OptionalDouble.empty()), sound);
  }

  @Override
  public void close() {
    List.copyOf(unclosed).forEach(this::abandon);
    uses.forEach(OpenPlugins.Use::close);
  }

  private void abandon(ExtractorRun<?> run) {
    unclosed.remove(run);
    try {
      run.close();
    } catch (VideoException | IOException e) {
      // Work is left only after a failure, and that failure is the one to tell.
    }
  }

  /**
   * Their work on a clip, or on one view. It starts with the first frame, and listens at the end.
   */
  public final class Work implements FrameAssembler.Buffer {
    private final ExtractorRun.Info clip;
    private final Heard sound;
    private final List<Viewing<?>> viewings = new ArrayList<>();
    private final List<ExtractorRun<?>> runs = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();

    private Work(ExtractorRun.Info clip, Heard sound) {
      this.clip = clip;
      this.sound = sound;
    }

    @Override
    public int[] frames() {
      return clip.frameIndices();
    }

    /** Returns whether any of them is to see a frame, which is otherwise not worth making. */
    public boolean wants(int slot) throws VideoException, IOException {
      return begun().stream().anyMatch(viewing -> viewing.slots.get(slot));
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      for (Viewing<?> viewing : begun()) {
        viewing.show(slot, frame);
      }
    }

    private List<Viewing<?>> begun() throws VideoException, IOException {
      while (viewings.size() < viewers.size()) {
        Viewing<?> viewing = viewers.get(viewings.size()).begin(clip, host);
        viewings.add(viewing);
        track(viewing.run);
      }
      return viewings;
    }

    private void listen(Listener listener) throws VideoException, IOException {
      ExtractorRun<Waveform> run =
          new ExtractorRun<>(listener.plugin, listener.extractor, clip, host);
      track(run);
      AtomicInteger stretches = new AtomicInteger();
      sound.read(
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
      for (PluginInstance<Extractor<?>> plugin : ofPlan) {
        track(new ExtractorRun<>(plugin, plugin.instance(), clip, host));
      }
      for (Listener listener : listeners) {
        listen(listener);
      }
      for (ExtractorRun<?> run : runs) {
        run.finish();
      }
    }

    /** Gives it up, after a failure that leaves other clips alone. */
    public void abandon() {
      runs.forEach(Extractors.this::abandon);
      runs.clear();
    }

    /** Has any batch started that its answer waits for. */
    public void flush() throws VideoException, IOException {
      for (ExtractorRun<?> run : runs) {
        run.flush();
      }
    }

    public boolean isAnswered() {
      return runs.stream().allMatch(ExtractorRun::isAnswered);
    }

    /** Returns the values once it is finished, and waits for them if need be. */
    public List<Value> values() throws VideoException, IOException {
      while (!runs.isEmpty()) {
        ExtractorRun<?> run = runs.get(0);
        values.addAll(run.await());
        runs.remove(0);
        unclosed.remove(run);
        run.close();
      }
      return values;
    }
  }
}
