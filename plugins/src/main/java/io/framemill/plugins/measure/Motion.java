package io.framemill.plugins.measure;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.sample.Previews;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import java.util.DoubleSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The {@code motion} measure. */
@AutoService(MeasureFactory.class)
public final class Motion extends BuiltIn implements MeasureFactory {

  public Motion() {
    super("motion", "The mean change from one frame of the clip to the next; near 0 if frozen.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new Changes();
  }

  private static final class Changes implements GreyMeasure {
    private final DoubleSummaryStatistics changes = new DoubleSummaryStatistics();
    private @Nullable GreyPreview previous;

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
      return changes.getAverage();
    }
  }
}
