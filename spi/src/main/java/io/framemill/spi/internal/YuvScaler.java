package io.framemill.spi.internal;

import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.Optional;

/** A scaler that can also make what an {@link Mp4Encoder} takes, with no RGB between. */
public interface YuvScaler extends Kernel.Scaler {
  /**
   * Returns one view of a scaled frame as upright {@code yuv420p}, in BT.601's matrix and limited
   * range; empty if this frame has to go through RGB.
   *
   * @param size the view's, with even sides
   */
  Optional<RawPicture> yuv(Frame frame, Resize.Corner corner, Size size) throws VideoException;
}
