package io.framemill.spi.testing;

import io.framemill.spi.MeasureFactory;

/**
 * What every measure has to do. Extend this in your tests, and say which measure to check.
 *
 * <p>It needs JUnit Jupiter and AssertJ.
 */
public abstract class MeasureContract extends ExtractorContract {
  /** Returns the measure under test. */
  @Override
  protected abstract MeasureFactory factory();
}
