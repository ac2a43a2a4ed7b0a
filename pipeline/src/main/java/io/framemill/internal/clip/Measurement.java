package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.format.RowHeader;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.VideoException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The measures of one clip, and its verdict. It goes to a {@link FrameAssembler} before the clip's
 * other buffers, so that those finish only once the verdict is known.
 */
final class Measurement implements FrameAssembler.Buffer {
  /** The previews of the latest frame, which all clips and measures of a piece share. */
  static final class SharedPreviews {
    private final Map<Measure.Preview<?>, Object> made = new HashMap<>();
    private int index = -1;

    @SuppressWarnings("unchecked") // Each value was made by its key.
    <P> P of(Measure.Preview<P> preview, int frameIndex, Frame frame) throws VideoException {
      if (index != frameIndex) {
        made.clear();
        index = frameIndex;
      }
      if (!made.containsKey(preview)) {
        made.put(preview, requireNonNull(preview.of(frame), "the preview"));
      }
      return (P) requireNonNull(made.get(preview));
    }
  }

  private final int[] frames;
  private final ClipSettings settings;
  private final SharedPreviews previews;
  private final Map<String, Double> values = new TreeMap<>();

  /** Empty before the first frame and after the last, since a piece may have very many clips. */
  private final Map<PluginInstance<Measure<?>>, InOrder<?>> running = new LinkedHashMap<>();

  private @Nullable KeepRule failed;

  Measurement(int[] frames, ClipSettings settings, SharedPreviews previews) {
    this.frames = frames;
    this.settings = settings;
    this.previews = previews;
  }

  @Override
  public int[] frames() {
    return frames;
  }

  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public void put(int slot, int index, Frame frame) throws VideoException {
    if (running.isEmpty()) {
      settings
          .curation()
          .measures(settings.catalog())
          .values()
          .forEach(measure -> running.put(measure, new InOrder<>(measure.instance())));
    }
    for (Map.Entry<PluginInstance<Measure<?>>, InOrder<?>> measure : running.entrySet()) {
      measure.getKey().onFrame(it -> measure.getValue().put(slot, index, frame));
    }
  }

  @Override
  public void finish() throws VideoException {
    for (PluginInstance<Measure<?>> measure : running.keySet()) {
      measure.onFrame(
          it -> {
            double value = it.value();
            if (!Double.isFinite(value)) {
              throw measure.blame("gave " + value);
            }
            values.put(measure.spec().name(), value);
          });
    }
    running.clear();
    failed = settings.curation().firstFailed(values).orElse(null);
    values.keySet().retainAll(settings.curation().storedNames());
  }

  /** Returns the first rule that the clip failed, if it is known by now to have failed one. */
  Optional<KeepRule> failedRule() {
    return Optional.ofNullable(failed);
  }

  boolean isDropped() {
    return failed != null;
  }

  /** Returns the header of one of the clip's rows with its measures, once those are known. */
  RowHeader addTo(RowHeader row) {
    return row.withMeasures(values);
  }

  /** Frames are decoded in the video's order, and a measure gets them in the clip's. */
  private final class InOrder<P> {
    private final Measure<P> measure;
    private final Map<Integer, P> early = new HashMap<>();
    private int next;

    InOrder(Measure<P> measure) {
      this.measure = measure;
    }

    void put(int slot, int index, Frame frame) throws VideoException {
      early.put(slot, previews.of(measure.preview(), index, frame));
      while (early.containsKey(next)) {
        measure.add(requireNonNull(early.remove(next++)));
      }
    }
  }
}
