package io.framemill.plugins;

import io.framemill.spi.Arguments;
import io.framemill.spi.Decoder;
import io.framemill.spi.DecoderFactory;
import java.util.OptionalInt;

/** A decoder that has no parameters, and so is its own factory. */
public abstract class BuiltInDecoder extends BuiltIn implements DecoderFactory, Decoder {
  private final OptionalInt autoOrder;

  protected BuiltInDecoder(String name, String summary, OptionalInt autoOrder) {
    super(name, summary);
    this.autoOrder = autoOrder;
  }

  @Override
  public final Decoder create(Arguments arguments) {
    return this;
  }

  @Override
  public final OptionalInt autoOrder() {
    return autoOrder;
  }
}
