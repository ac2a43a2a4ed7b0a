package io.framemill.spi;

/** Registers a {@link Captioner} for {@code annotate --captioner}. */
public interface CaptionerFactory extends Plugin {
  /**
   * Builds a captioner. This also runs where a job is started, so leave what is costly, and any
   * secret, to {@link Captioner#open}.
   *
   * @throws IllegalArgumentException if the arguments do not fit together; users see the message
   */
  Captioner create(Arguments arguments);
}
