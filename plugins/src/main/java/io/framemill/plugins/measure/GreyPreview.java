package io.framemill.plugins.measure;

import io.framemill.plugins.kernel.Kernels;
import io.framemill.plugins.sample.Previews;
import io.framemill.spi.Frame;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;

/**
 * A small grey copy of a frame.
 *
 * @param levels a byte for each pixel, row by row
 */
record GreyPreview(Size size, byte[] levels) {
  static GreyPreview of(Frame frame) throws VideoException {
    Size size = Previews.shrunk(frame.size());

    return new GreyPreview(size, Previews.grey(frame, Kernels.QUICK_AREA, size));
  }

  int get(int y, int x) {
    return levels[y * size.width() + x] & 0xff;
  }

  /** Returns it at another size, by the nearest pixels. */
  GreyPreview at(Size other) {
    if (other.equals(size)) {
      return this;
    }
    byte[] stretched = new byte[(int) other.area()];
    for (int at = 0; at < stretched.length; at++) {
      int y = at / other.width() * size.height() / other.height();
      int x = at % other.width() * size.width() / other.width();
      stretched[at] = (byte) get(y, x);
    }
    return new GreyPreview(other, stretched);
  }
}
