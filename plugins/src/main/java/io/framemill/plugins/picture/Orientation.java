package io.framemill.plugins.picture;

import static org.bytedeco.opencv.global.opencv_core.flip;
import static org.bytedeco.opencv.global.opencv_core.transpose;

import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Mat;

/** What brings a stored picture upright: a transposition, then flips. In the order of EXIF. */
public enum Orientation {
  UPRIGHT(false, false, false),
  MIRRORED(false, true, false),
  HALF_TURN(false, true, true),
  FLIPPED(false, false, true),
  TRANSPOSED(true, false, false),
  CLOCKWISE(true, true, false),
  TRANSVERSE(true, true, true),
  ANTICLOCKWISE(true, false, true);

  private final boolean transposes;
  private final boolean flipsX;
  private final boolean flipsY;

  Orientation(boolean transposes, boolean flipsX, boolean flipsY) {
    this.transposes = transposes;
    this.flipsX = flipsX;
    this.flipsY = flipsY;
  }

  /** Returns the orientation with this EXIF number; upright for one that means nothing. */
  public static Orientation ofExif(int number) {
    return number >= 1 && number <= 8 ? values()[number - 1] : UPRIGHT;
  }

  /** Returns the nearest to a display matrix, which maps (x, y) to (ax + cy, bx + dy). */
  public static Orientation ofMatrix(long a, long b, long c, long d) {
    boolean transposes = Math.abs(b) + Math.abs(c) > Math.abs(a) + Math.abs(d);
    boolean flipsX = (transposes ? c : a) < 0;
    boolean flipsY = (transposes ? b : d) < 0;
    return Arrays.stream(values())
        .filter(it -> it.transposes == transposes && it.flipsX == flipsX && it.flipsY == flipsY)
        .findFirst()
        .orElseThrow();
  }

  /** Returns its EXIF number. */
  public int exif() {
    return List.of(values()).indexOf(this) + 1;
  }

  /** Turns a stored size into the upright one, or back. */
  public Size apply(Size size) {
    return transposes ? size.transposed() : size;
  }

  /** Returns an image in native memory upright: itself, or a turned copy on the canvas. */
  public RgbImage apply(RgbImage stored, Canvas canvas) {
    if (this == UPRIGHT) {
      return stored;
    }
    RgbImage upright = canvas.at(apply(stored.size()));
    try (Mat source = Mats.over(stored);
        Mat target = Mats.over(upright)) {
      if (transposes) {
        transpose(source, target);
      }
      if (flipsX || flipsY) {
        flip(transposes ? target : source, target, !flipsY ? 1 : !flipsX ? 0 : -1);
      }
    }
    return upright;
  }

  /** Returns where a view of the upright picture starts in the stored one. */
  public Resize.Corner inStored(Resize.Corner corner, Size view, Size upright) {
    int top = flipsY ? upright.height() - corner.top() - view.height() : corner.top();
    int left = flipsX ? upright.width() - corner.left() - view.width() : corner.left();
    return transposes ? new Resize.Corner(left, top) : new Resize.Corner(top, left);
  }

  /** Turns a plane of bytes upright, where it lies in an array. */
  public void apply(byte[] planes, int offset, Size upright) {
    if (this == UPRIGHT) {
      return;
    }
    int height = upright.height();
    int width = upright.width();
    byte[] stored = Arrays.copyOfRange(planes, offset, offset + height * width);
    for (int y = 0; y < height; y++) {
      int row = flipsY ? height - 1 - y : y;
      for (int x = 0; x < width; x++) {
        int column = flipsX ? width - 1 - x : x;
        planes[offset + y * width + x] =
            stored[transposes ? column * height + row : row * width + column];
      }
    }
  }
}
