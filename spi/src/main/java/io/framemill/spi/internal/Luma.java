package io.framemill.spi.internal;

import io.framemill.spi.Frame;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;

/** The grey levels of an upright frame, for code that looks at only some of its pixels. */
public interface Luma {
  /** A frame that can give them without converting its picture. */
  interface Source {
    /** Returns levels that are valid while the frame is. */
    Luma luma() throws VideoException;
  }

  Size size();

  /** Returns a level from 0 for black to 255. */
  int at(int y, int x);

  static Luma of(Frame frame) throws VideoException {
    return frame instanceof Source source ? source.luma() : of(frame.rgb());
  }

  /** Weighs the channels as BT.601 does. */
  static Luma of(RgbImage image) {
    return new Luma() {
      @Override
      public Size size() {
        return image.size();
      }

      @Override
      public int at(int y, int x) {
        return (77 * image.get(y, x, 0) + 150 * image.get(y, x, 1) + 29 * image.get(y, x, 2) + 128)
            >> 8;
      }
    };
  }
}
