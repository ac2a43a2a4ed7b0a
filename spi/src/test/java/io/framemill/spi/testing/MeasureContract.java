package io.framemill.spi.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.framemill.spi.Arguments;
import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * What every measure has to do. Extend this in your tests, and say which measure to check.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class MeasureContract {
  private static final Size SMALL = new Size(48, 64);
  private static final Size LARGE = new Size(301, 403);

  /** Each clip as the sizes of its frames, which can change within a video. */
  private static final List<List<Size>> CLIPS =
      List.of(
          List.of(new Size(1, 1)),
          List.of(new Size(1, 700), new Size(1, 700)),
          List.of(SMALL, SMALL, SMALL),
          List.of(LARGE, LARGE),
          List.of(SMALL, LARGE, SMALL.transposed()));

  /** Returns the measure under test. */
  protected abstract MeasureFactory factory();

  /** Returns the settings to try, each as {@code key=value} words. */
  protected List<String> settings() {
    return List.of("");
  }

  @Test
  void isRegisteredUnderAWellFormedName() {
    Registration.check(MeasureFactory.class, factory());
  }

  @Test
  void givesAFiniteNumberForAnyClipAndTheSameEachTime() throws VideoException {
    for (String words : settings()) {
      for (List<Size> clip : CLIPS) {
        for (boolean black : new boolean[] {false, true}) {
          assertThat(value(create(words), clip, black, false))
              .as("'%s' on frames of %s", words, clip)
              .isFinite()
              .isEqualTo(value(create(words), clip, black, false));
        }
      }
    }
  }

  @Test
  void keepsNoViewOfAFrame() throws VideoException {
    for (String words : settings()) {
      for (List<Size> clip : CLIPS) {
        assertThat(value(create(words), clip, false, true))
            .as("'%s' on frames of %s that are wiped after their previews", words, clip)
            .isEqualTo(value(create(words), clip, false, false));
      }
    }
  }

  private Measure<?> create(String words) {
    return factory().create(Arguments.parse(factory(), words));
  }

  private static <P> double value(Measure<P> measure, List<Size> clip, boolean black, boolean wipe)
      throws VideoException {
    SplittableRandom random = new SplittableRandom(1);
    for (Size size : clip) {
      byte[] pixels = new byte[(int) (3 * size.area())];
      if (!black) {
        random.nextBytes(pixels);
      }
      P preview = measure.preview().of(Frame.of(RgbImage.packed(size, pixels)));
      if (wipe) {
        Arrays.fill(pixels, (byte) 0);
      }
      measure.add(preview);
    }
    return measure.value();
  }
}
