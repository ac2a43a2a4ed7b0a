package io.framemill.spi;

/** Registers a {@link Measure} for {@code --measure} and {@code --keep}. */
public interface MeasureFactory extends Plugin {
  /**
   * Builds a measure for one clip. This runs once for each, so keep it cheap.
   *
   * @throws IllegalArgumentException if the arguments do not fit together; users see the message
   */
  Measure<?> create(Arguments arguments);
}
