package io.framemill.plugins.measure;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import java.util.Arrays;

/** The {@code motion} measure. */
@AutoService(MeasureFactory.class)
public final class Motion extends BuiltIn implements MeasureFactory {

  public Motion() {
    super("motion", "The mean change from one frame of the clip to the next; near 0 if frozen.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new Changes(changes -> Arrays.stream(changes).average().orElse(0));
  }
}
