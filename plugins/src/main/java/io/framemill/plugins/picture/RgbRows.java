package io.framemill.plugins.picture;

import io.framemill.spi.Frame;
import io.framemill.spi.RgbImage;
import io.framemill.spi.VideoException;

/** The rows of a {@link Patch} in RGB, which are asked for from the top down. */
@FunctionalInterface
public interface RgbRows {
  /** Copies the patch's columns of a row to the start of an array. */
  void copy(int y, byte[] row) throws VideoException;

  /** Returns the rows of any frame. FFmpeg's are converted only as far as they are read. */
  static RgbRows of(Frame frame, Patch patch) throws VideoException {
    return frame instanceof NativeFrame decoded ? decoded.rows(patch) : of(frame.rgb(), patch);
  }

  static RgbRows of(RgbImage image, Patch patch) {
    return (y, row) ->
        image.data().get(y * image.stride() + 3 * patch.left(), row, 0, 3 * patch.width());
  }
}
