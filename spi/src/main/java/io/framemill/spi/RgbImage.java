package io.framemill.spi;

import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A picture of 8-bit RGB.
 *
 * @param size its size
 * @param data the pixels from index 0, whatever the buffer's position; on or off the heap
 * @param stride the bytes from one row's start to the next one's
 */
public record RgbImage(Size size, ByteBuffer data, int stride) implements Pixels {
  /** Checks that the buffer holds every row. */
  public RgbImage {
    long rowBytes = 3L * size.width();
    if (stride < rowBytes || data.limit() < (size.height() - 1L) * stride + rowBytes) {
      throw new IllegalArgumentException(
          data.limit() + " bytes with a stride of " + stride + " cannot hold " + size + " pixels");
    }
  }

  /** Returns a picture over bytes that have no padding between rows. They are not copied. */
  public static RgbImage packed(Size size, byte[] rgb) {
    return new RgbImage(size, ByteBuffer.wrap(rgb), 3 * size.width());
  }

  /** Returns one value, from 0 to 255. Channel 0 is red, 1 green and 2 blue. */
  public int get(int y, int x, int channel) {
    return data.get(y * stride + 3 * x + channel) & 0xff;
  }

  /** Returns a part of this picture, over the same bytes. */
  public RgbImage cropped(Region region) {
    Objects.checkFromToIndex(region.top(), region.bottom(), size.height());
    Objects.checkFromToIndex(region.left(), region.right(), size.width());
    int start = region.top() * stride + 3 * region.left();
    return new RgbImage(region.size(), data.slice(start, data.limit() - start), stride);
  }

  /** Returns a copy of the pixels with no padding between rows. */
  public byte[] toBytes() {
    int rowBytes = 3 * size.width();
    byte[] bytes = new byte[size.height() * rowBytes];
    for (int y = 0; y < size.height(); y++) {
      data.get(y * stride, bytes, y * rowBytes, rowBytes);
    }
    return bytes;
  }
}
