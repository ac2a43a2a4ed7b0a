package io.framemill.plugins.onnx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.Field;
import io.framemill.spi.Measure;
import io.framemill.spi.Size;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Has a model score some frames of each clip, and makes one number of those. */
final class ClipScorer implements Extractor<FrameInput.Planes> {
  /** How the frames' numbers make the clip's. */
  enum Reduction {
    MEAN,
    MIN,
    MAX;

    double of(DoubleSummaryStatistics scores) {
      return switch (this) {
        case MEAN -> scores.getAverage();
        case MIN -> scores.getMin();
        case MAX -> scores.getMax();
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Field field;
  private final Model.Wanted wanted;
  private final int frames;
  private final FrameInput input;
  private final Reduction reduction;
  private @Nullable Model model;

  ClipScorer(Field field, Model.Wanted wanted, int frames, FrameInput input, Reduction reduction) {
    this.field = field;
    this.wanted = wanted;
    this.frames = frames;
    this.input = input;
    this.reduction = reduction;
  }

  @Override
  public List<Field> fields() {
    return List.of(field);
  }

  /** So that a threshold means the same in {@code run} as in {@code annotate}. */
  @Override
  public Needs needs() {
    return Needs.STORED_FRAMES;
  }

  @Override
  public int maxFrames() {
    return frames;
  }

  @Override
  public void check() throws IOException {
    try (Model trial = Model.load(wanted)) {
      trial.tryOut();
    }
  }

  @Override
  public void open() throws IOException {
    model = Model.load(wanted);
  }

  @Override
  public Measure.Preview<FrameInput.Planes> preview() {
    Size size = requireNonNull(model).size();
    return frame -> input.of(frame, size);
  }

  @Override
  public Extraction<FrameInput.Planes> begin(ClipInfo clip) {
    return new Batches(requireNonNull(model));
  }

  @Override
  public void close() {
    if (model != null) {
      model.close();
    }
  }

  /** A batch has frames of one clip only, so that no number depends on what else a job holds. */
  private final class Batches implements Extraction<FrameInput.Planes> {
    private final Model loaded;
    private final Map<Integer, FrameInput.Planes> batch = new TreeMap<>();
    private final Map<Integer, Double> scores = new TreeMap<>();

    Batches(Model loaded) {
      this.loaded = loaded;
    }

    @Override
    public void add(int slot, FrameInput.Planes frame) throws VideoException {
      batch.put(slot, frame);
      if (batch.size() == loaded.batchSize()) {
        score();
      }
    }

    private void score() throws VideoException {
      Iterator<Double> numbers = loaded.score(List.copyOf(batch.values())).iterator();
      batch.keySet().forEach(slot -> scores.put(slot, numbers.next()));
      batch.clear();
    }

    @Override
    public CompletionStage<List<Value>> finish() throws VideoException {
      if (!batch.isEmpty()) {
        score();
      }
      double number =
          reduction.of(scores.values().stream().mapToDouble(score -> score).summaryStatistics());
      return completedFuture(List.of(new Value.Scalar(field.name(), number)));
    }
  }
}
