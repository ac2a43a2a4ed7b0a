package io.framemill.internal.tensor;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;

/**
 * Does {@link Float16#of} on a row at a time. Java 17 makes vector code of no loop that takes a
 * float's bits, so they are taken by copying, and the rest is done in ints.
 */
final class HalfRow {
  private static final int LEAST_NORMAL = 0x38800000;
  private static final int INFINITE = 0x47800000;
  private static final int EXPONENT_BIAS = (127 - 15) << 23;

  /** Floats from here to 1 lie as far apart as the subnormal halves, so adding it rounds to one. */
  private static final float ANCHOR = 0.5f;

  private static final int ANCHOR_BITS = Float.floatToRawIntBits(ANCHOR);

  private final ByteBuffer copy;
  private final float[] anchored;
  private final int[] floats;
  private final int[] subnormals;
  private final int[] halves;
  private final short[] shorts;

  HalfRow(int length) {
    copy = ByteBuffer.allocate(Float.BYTES * length).order(ByteOrder.nativeOrder());
    anchored = new float[length];
    floats = new int[length];
    subnormals = new int[length];
    halves = new int[length];
    shorts = new short[length];
  }

  /** Writes a row of RGB as it is, at a place in a tensor. */
  void writeInterleaved(float[] row, byte[] tensor, int at) {
    round(row);
    for (int i = 0; i < halves.length; i++) {
      shorts[i] = (short) halves[i];
    }
    view(tensor, at).put(shorts);
  }

  /** Writes each channel of a row of RGB to a plane of its own. */
  void writePlanar(float[] row, byte[] tensor, int at, int planeBytes) {
    round(row);
    int width = halves.length / 3;
    for (int x = 0; x < width; x++) {
      shorts[x] = (short) halves[3 * x];
      shorts[x + width] = (short) halves[3 * x + 1];
      shorts[x + 2 * width] = (short) halves[3 * x + 2];
    }
    for (int channel = 0; channel < 3; channel++) {
      view(tensor, at + channel * planeBytes).put(shorts, channel * width, width);
    }
  }

  private static ShortBuffer view(byte[] tensor, int at) {
    return ByteBuffer.wrap(tensor).position(at).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
  }

  private void round(float[] row) {
    anchor(row);
    takeBits(row, floats);
    takeBits(anchored, subnormals);
    roundAsNormal();
    takeSubnormals();
    addSigns();
  }

  private void takeBits(float[] values, int[] bits) {
    copy.asFloatBuffer().put(values);
    copy.asIntBuffer().get(bits);
  }

  private void anchor(float[] row) {
    for (int i = 0; i < row.length; i++) {
      anchored[i] = Math.abs(row[i]) + ANCHOR;
    }
  }

  private void roundAsNormal() {
    for (int i = 0; i < halves.length; i++) {
      int excess = (floats[i] & 0x7fffffff) - INFINITE;
      int magnitude = (excess & (excess >> 31)) + (INFINITE - EXPONENT_BIAS);
      halves[i] = (magnitude + 0xfff + (magnitude >> 13 & 1)) >> 13;
    }
  }

  private void takeSubnormals() {
    for (int i = 0; i < halves.length; i++) {
      int small = ((floats[i] & 0x7fffffff) - LEAST_NORMAL) >> 31;
      halves[i] = (halves[i] & ~small) | ((subnormals[i] - ANCHOR_BITS) & small);
    }
  }

  private void addSigns() {
    for (int i = 0; i < halves.length; i++) {
      halves[i] |= floats[i] >> 16 & 0x8000;
    }
  }
}
