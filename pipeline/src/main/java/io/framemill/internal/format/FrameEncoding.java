package io.framemill.internal.format;

import io.framemill.internal.Services;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.RgbImage;
import java.io.IOException;
import java.io.Serializable;
import java.util.SortedMap;

/**
 * How a row stores its frames. To add one, implement this and annotate it with
 * {@code @AutoService}.
 */
public interface FrameEncoding extends Serializable {
  SortedMap<String, FrameEncoding> BY_NAME =
      Services.byName(FrameEncoding.class, FrameEncoding::name);

  /** Returns its value of {@code --encoding}. */
  String name();

  /** Returns a raw row in this encoding. */
  Row encode(Row raw, int quality);

  /** Returns one frame of a row in this encoding, as 8-bit RGB. */
  RgbImage picture(Row row, int slot, TensorFormat tensor) throws IOException;

  /** Returns about how large raw frames of ordinary footage become. */
  long estimate(long rawBytes);

  /** Returns whether {@code quality} changes what it stores. */
  default boolean hasQuality() {
    return false;
  }
}
