package io.framemill.plugins.measure;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;

/** The {@code brightness} measure. */
@AutoService(MeasureFactory.class)
public final class Brightness extends BuiltIn implements MeasureFactory {

  public Brightness() {
    super("brightness", "The mean grey level, from 0 for black to 255.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new GreyMeasure.Mean(Brightness::of);
  }

  private static double of(GreyPreview frame) {
    long sum = 0;
    for (byte level : frame.levels()) {
      sum += level & 0xff;
    }
    return (double) sum / frame.levels().length;
  }
}
