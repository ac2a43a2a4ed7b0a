package io.framemill.internal.tensor;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The inner loops over one row of interleaved RGB, each small enough for the JIT to do well. */
final class PixelRows {
  private static final VarHandle HALF =
      MethodHandles.byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  private PixelRows() {}

  static void multiplyAdd(float[] row, float[] scales, float[] offsets) {
    for (int i = 0; i < row.length; i++) {
      row[i] = row[i] * scales[i] + offsets[i];
    }
  }

  /** Copies each channel to a plane of its own, four pixels at a time. */
  static void splitChannels(byte[] row, byte[] tensor, int at, int planeBytes) {
    int x = 0;
    for (; x < row.length / 3 - 3; x += 4) {
      int low = (int) WORD.get(row, 3 * x);
      int middle = (int) WORD.get(row, 3 * x + 4);
      int high = (int) WORD.get(row, 3 * x + 8);
      // Each channel has one byte in each place of the three words, so masks bring them together.
      int red = (low & 0xff0000ff) | (middle & 0x00ff0000) | (high & 0x0000ff00);
      int green = (low & 0x0000ff00) | (middle & 0xff0000ff) | (high & 0x00ff0000);
      int blue = (low & 0x00ff0000) | (middle & 0x0000ff00) | (high & 0xff0000ff);
      WORD.set(tensor, at + x, Integer.rotateLeft(Integer.reverseBytes(red), 8));
      WORD.set(tensor, at + x + planeBytes, Integer.rotateLeft(Integer.reverseBytes(green), 16));
      WORD.set(tensor, at + x + 2 * planeBytes, Integer.rotateLeft(Integer.reverseBytes(blue), 24));
    }
    for (int value = 3 * x; value < row.length; value++) {
      tensor[at + value / 3 + value % 3 * planeBytes] = row[value];
    }
  }

  static void copyChannel(float[] row, int channel, byte[] tensor, int at, int step) {
    for (int x = 0; x < row.length / 3; x++) {
      WORD.set(tensor, at + x * step, Float.floatToRawIntBits(row[3 * x + channel]));
    }
  }

  static void lookUpHalves(byte[] row, int channel, int[] levels, byte[] tensor, int at, int step) {
    for (int x = 0; x < row.length / 3; x++) {
      HALF.set(
          tensor, at + x * step, (short) levels[256 * channel + (row[3 * x + channel] & 0xff)]);
    }
  }

  static void lookUpWords(byte[] row, int channel, int[] levels, byte[] tensor, int at, int step) {
    for (int x = 0; x < row.length / 3; x++) {
      WORD.set(tensor, at + x * step, levels[256 * channel + (row[3 * x + channel] & 0xff)]);
    }
  }
}
