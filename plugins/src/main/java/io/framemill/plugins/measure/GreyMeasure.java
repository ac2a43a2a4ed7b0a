package io.framemill.plugins.measure;

import io.framemill.spi.Measure;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;

/** A measure of grey previews. All such measures of a job share one for each frame. */
interface GreyMeasure extends Measure<GreyPreview> {
  Preview<GreyPreview> PREVIEW = GreyPreview::of;

  @Override
  default Preview<GreyPreview> preview() {
    return PREVIEW;
  }

  /** The mean of a number that each frame has by itself. */
  final class Mean implements GreyMeasure {
    private final ToDoubleFunction<GreyPreview> ofFrame;
    private final DoubleSummaryStatistics values = new DoubleSummaryStatistics();

    Mean(ToDoubleFunction<GreyPreview> ofFrame) {
      this.ofFrame = ofFrame;
    }

    @Override
    public void add(GreyPreview frame) {
      values.accept(ofFrame.applyAsDouble(frame));
    }

    @Override
    public double value() {
      return values.getAverage();
    }
  }
}
