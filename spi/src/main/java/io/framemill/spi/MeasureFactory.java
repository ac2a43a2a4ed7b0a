package io.framemill.spi;

import static java.util.Objects.requireNonNull;

/** Registers a {@link Measure}, which is the short way to write an extractor of one number. */
public interface MeasureFactory extends ExtractorFactory {
  /**
   * Builds a measure for one clip. This runs once for each, so keep it cheap.
   *
   * @throws IllegalArgumentException if the arguments do not fit together; users see the message
   */
  Measure<?> create(Arguments arguments);

  @Override
  @SuppressWarnings("unchecked") // Measures of equal arguments take each other's previews.
  default Extractor<?> extractor(Arguments arguments) {
    requireNonNull(create(arguments), "the measure");
    return new MeasureExtractor<>(name(), () -> (Measure<Object>) create(arguments));
  }
}
