package io.framemill.internal.tensor;

import io.framemill.spi.FloatImage;
import io.framemill.spi.Pixels;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.util.Arrays;

/** Writes views of pictures into tensors: crops, pads, converts and normalises them in one pass. */
public final class TensorWriter {
  private static final float ROUNDER = 0x1.8p23f;

  private final TensorFormat format;
  private final Size size;
  private final int rowValues;
  private final byte[] byteRow;
  private final float[] floatRow;
  private final HalfRow halves;

  private final float[] scales;
  private final float[] offsets;

  /** For each channel and 8-bit level, the bits to store. */
  private final int[] levels = new int[3 * 256];

  /** Creates a writer of frames of one size, for one thread. */
  public TensorWriter(TensorFormat format, Size size) {
    this.format = format;
    this.size = size;
    rowValues = 3 * size.width();
    boolean floats = format.dtype() != Dtype.UINT8;
    byteRow = new byte[rowValues];
    floatRow = new float[rowValues];
    halves = new HalfRow(format.dtype() == Dtype.FLOAT16 ? rowValues : 0);

    scales = new float[floats ? rowValues : 0];
    offsets = new float[scales.length];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = (float) (normalised(1, i % 3) - normalised(0, i % 3));
      offsets[i] = (float) normalised(0, i % 3);
    }
    for (int i = 0; floats && i < levels.length; i++) {
      float value = (float) normalised(i % 256, i / 256);
      levels[i] =
          format.dtype() == Dtype.FLOAT16 ? Float16.of(value) : Float.floatToRawIntBits(value);
    }
  }

  private double normalised(double level, int channel) {
    return format.normalises()
        ? (level / 255 - format.mean().get(channel)) / format.std().get(channel)
        : level;
  }

  static byte toByte(float value) {
    // Adding this rounds to an integer in the lowest bits, several times as fast as a cast does.
    int level = Float.floatToRawIntBits(value + ROUNDER) - Float.floatToRawIntBits(ROUNDER);
    return (byte) (level >>> 8 == 0 ? level : value > 0 ? 255 : 0);
  }

  /** Writes the view at a corner of a picture as one frame of a tensor. */
  public void write(Pixels picture, Resize.Corner corner, byte[] tensor, int frame) {
    int start = frame * format.frameBytes(size);
    int from = Math.max(0, -corner.left());
    int to = (int) Math.min(size.width(), (long) picture.size().width() - corner.left());
    for (int y = 0; y < size.height(); y++) {
      long sourceY = (long) y + corner.top();
      int values =
          sourceY < 0 || sourceY >= picture.size().height() ? 0 : 3 * Math.max(0, to - from);
      if (picture instanceof RgbImage image) {
        if (values < rowValues) {
          Arrays.fill(byteRow, (byte) 0);
        }
        if (values > 0) {
          image
              .data()
              .get(
                  (int) sourceY * image.stride() + 3 * (corner.left() + from),
                  byteRow,
                  3 * from,
                  values);
        }
        putBytes(tensor, start, y);
      } else {
        if (values < rowValues) {
          Arrays.fill(floatRow, 0);
        }
        if (values > 0) {
          ((FloatImage) picture)
              .data()
              .get(
                  3 * ((int) sourceY * picture.size().width() + corner.left() + from),
                  floatRow,
                  3 * from,
                  values);
        }
        putFloats(tensor, start, y);
      }
    }
  }

  private void putBytes(byte[] tensor, int start, int y) {
    if (format.dtype() == Dtype.UINT8 && format.layout() == Layout.THWC) {
      System.arraycopy(byteRow, 0, tensor, start + y * rowValues, rowValues);
      return;
    }
    if (format.dtype() == Dtype.UINT8) {
      PixelRows.splitChannels(byteRow, tensor, start + offset(y, 0), offset(0, 1));
      return;
    }
    for (int channel = 0; channel < 3; channel++) {
      int at = start + offset(y, channel);
      if (format.dtype() == Dtype.FLOAT16) {
        PixelRows.lookUpHalves(byteRow, channel, levels, tensor, at, step());
      } else {
        PixelRows.lookUpWords(byteRow, channel, levels, tensor, at, step());
      }
    }
  }

  private void putFloats(byte[] tensor, int start, int y) {
    if (format.dtype() == Dtype.UINT8) {
      for (int i = 0; i < rowValues; i++) {
        byteRow[i] = toByte(floatRow[i]);
      }
      putBytes(tensor, start, y);
      return;
    }
    PixelRows.multiplyAdd(floatRow, scales, offsets);
    if (format.dtype() == Dtype.FLOAT32) {
      for (int channel = 0; channel < 3; channel++) {
        PixelRows.copyChannel(floatRow, channel, tensor, start + offset(y, channel), step());
      }
    } else if (format.layout() == Layout.THWC) {
      halves.writeInterleaved(floatRow, tensor, start + offset(y, 0));
    } else {
      halves.writePlanar(floatRow, tensor, start + offset(y, 0), offset(0, 1));
    }
  }

  /** Returns the bytes from a frame's start to a row's first value of a channel. */
  private int offset(int y, int channel) {
    return format.layout().index(size, y, 0, channel) * format.dtype().bytes();
  }

  /** Returns the bytes from one pixel's value of a channel to the next pixel's. */
  private int step() {
    return format.dtype().bytes() * (format.layout() == Layout.THWC ? 3 : 1);
  }
}
