package io.framemill.spi;

/** Registers an {@link Extractor} for {@code --measure} and {@code --keep}. */
public interface ExtractorFactory extends Plugin {
  /**
   * Builds an extractor that is not open yet. This also runs wherever its fields are needed, so
   * leave what is costly to {@link Extractor#open}.
   *
   * @throws IllegalArgumentException if the arguments do not fit together; users see the message
   */
  Extractor<?> extractor(Arguments arguments);
}
