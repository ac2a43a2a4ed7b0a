package io.framemill.plugins.measure;

import io.framemill.plugins.sample.Previews;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A measure of the mean changes in grey from each frame of a clip to the next. */
final class Changes implements GreyMeasure {
  private final ToDoubleFunction<double[]> summary;
  private final DoubleStream.Builder changes = DoubleStream.builder();
  private @Nullable GreyPreview previous;

  Changes(ToDoubleFunction<double[]> summary) {
    this.summary = summary;
  }

  @Override
  public void add(GreyPreview frame) {
    if (previous != null) {
      byte[] before = previous.at(frame.size()).levels();
      changes.accept((double) Previews.difference(before, frame.levels()) / before.length);
    }
    previous = frame;
  }

  @Override
  public double value() {
    return summary.applyAsDouble(changes.build().toArray());
  }
}
