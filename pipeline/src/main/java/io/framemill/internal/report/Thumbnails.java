package io.framemill.internal.report;

import io.framemill.internal.encoding.ImageEncoding;
import io.framemill.internal.encoding.Images;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.util.Base64;

/** Shrinks frames for a page. */
final class Thumbnails {
  private static final int JPEG_QUALITY = 85;

  private Thumbnails() {}

  /** Returns a frame as a small JPEG, in Base64. */
  static String of(RgbImage frame, int maxSide) {
    return Base64.getEncoder()
        .encodeToString(
            Images.encode(shrunk(frame, maxSide), new ImageEncoding.Jpeg(), JPEG_QUALITY));
  }

  /** Returns a copy in which each pixel is the mean of a square of the frame's. */
  private static RgbImage shrunk(RgbImage frame, int maxSide) {
    int height = frame.size().height();
    int width = frame.size().width();
    int step = Math.min(Math.min(height, width), (Math.max(height, width) - 1) / maxSide + 1);
    Size size = new Size(height / step, width / step);
    byte[] rgb = new byte[(int) (3 * size.area())];
    for (int at = 0; at < rgb.length; at++) {
      int sum = 0;
      for (int inside = 0; inside < step * step; inside++) {
        sum +=
            frame.get(
                at / 3 / size.width() * step + inside / step,
                at / 3 % size.width() * step + inside % step,
                at % 3);
      }
      rgb[at] = (byte) (sum / (step * step));
    }
    return RgbImage.packed(size, rgb);
  }
}
