package io.framemill.spi;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Builds a {@link Measure} for each clip, and gives its number the plugin's name. */
record MeasureExtractor<P>(String name, Supplier<Measure<P>> measures) implements Extractor<P> {
  @Override
  public List<Field> fields() {
    return List.of(new Field(name, Field.Type.NUMBER));
  }

  @Override
  public Needs needs() {
    return Needs.SOURCE_FRAMES;
  }

  @Override
  public Measure.Preview<P> preview() {
    return measures.get().preview();
  }

  @Override
  public Extraction<P> begin(ClipInfo clip) {
    return new InClipOrder(measures.get());
  }

  /** Frames are decoded in the video's order, and a measure gets them in the clip's. */
  private final class InClipOrder implements Extraction<P> {
    private final Measure<P> measure;
    private final Map<Integer, P> early = new HashMap<>();
    private int next;

    InClipOrder(Measure<P> measure) {
      this.measure = measure;
    }

    @Override
    public void add(int slot, P preview) throws VideoException {
      early.put(slot, preview);
      while (early.containsKey(next)) {
        measure.add(requireNonNull(early.remove(next++)));
      }
    }

    @Override
    public CompletionStage<List<Value>> finish() throws VideoException {
      return completedFuture(List.of(new Value.Scalar(name, measure.value())));
    }
  }
}
