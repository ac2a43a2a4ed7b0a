package io.framemill.spi;

import java.io.Serializable;

/**
 * A rectangle of a picture.
 *
 * @param top its first row
 * @param left its first column
 * @param size its size
 */
public record Region(int top, int left, Size size) implements Serializable {
  /** Returns the whole of a picture. */
  public static Region of(Size picture) {
    return new Region(0, 0, picture);
  }

  /** Returns the row after its last. */
  public int bottom() {
    return top + size.height();
  }

  /** Returns the column after its last. */
  public int right() {
    return left + size.width();
  }
}
