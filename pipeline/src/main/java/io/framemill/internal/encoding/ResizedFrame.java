package io.framemill.internal.encoding;

import io.framemill.spi.RawPicture;
import io.framemill.spi.RgbImage;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.YuvScaler;
import java.io.IOException;
import java.util.Optional;

/** A frame in one view of its row. It is valid only during the call that hands it over. */
public interface ResizedFrame {
  /** Writes it into a slot of the row's tensor, with no copy on the way. */
  void writeTo(byte[] tensor, int slot) throws VideoException, IOException;

  /** Returns it in 8-bit RGB. */
  RgbImage picture() throws VideoException, IOException;

  /** Returns it as a {@link YuvScaler} makes it, if its kernel has one. */
  Optional<RawPicture> yuv() throws VideoException, IOException;
}
