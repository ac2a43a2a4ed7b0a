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

  static void copyChannel(byte[] row, int channel, byte[] tensor, int at) {
    for (int x = 0; x < row.length / 3; x++) {
      tensor[at + x] = row[3 * x + channel];
    }
  }

  static void roundToHalves(float[] row, int channel, byte[] tensor, int at, int step) {
    for (int x = 0; x < row.length / 3; x++) {
      HALF.set(tensor, at + x * step, Float16.of(row[3 * x + channel]));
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
