package io.framemill.plugins.measure;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code repeats} measure. */
@AutoService(MeasureFactory.class)
public final class Repeats extends BuiltIn implements MeasureFactory {
  /** An encoder changes a frame that it repeats, but by no more than so many grey levels. */
  private static final double NOISE = 0.5;

  /**
   * A calm scene changes as little, so a repeat must be this much calmer than what is around it.
   */
  private static final double CALMER = 8;

  /** So many changes are looked at on each side, which is enough for a fifth of the rate. */
  private static final int REACH = 4;

  public Repeats() {
    super("repeats", "The share of its frames that repeat the one before, from 0 to 1.");
  }

  @Override
  public Measure<?> create(Arguments arguments) {
    return new Changes(Repeats::share);
  }

  private static double share(double[] changes) {
    return IntStream.range(0, changes.length).filter(at -> isRepeat(changes, at)).count()
        / (changes.length + 1.0);
  }

  private static boolean isRepeat(double[] changes, int at) {
    double around =
        Stream.of(
                Arrays.stream(changes, Math.max(0, at - REACH), at),
                Arrays.stream(changes, at + 1, Math.min(changes.length, at + 1 + REACH)))
            .flatMapToDouble(side -> side.max().stream())
            .min()
            .orElse(0);
    return changes[at] <= Math.min(NOISE, around / CALMER);
  }
}
