package io.framemill.plugins.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.framemill.plugins.picture.RgbRows;
import io.framemill.spi.VideoException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Scales rows of RGB across, to exact weighted sums.
 *
 * <p>Four neighbouring pixels are three ints. Those are fetched for every target pixel first, which
 * leaves all arithmetic to vector code:
 *
 * <pre>
 * byte    0  1  2  3
 * low     R0 G0 B0 R1
 * middle  G1 B1 R2 G2
 * high    B2 R3 G3 B3
 * </pre>
 */
final class RowScaler {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final int TAPS_A_ROUND = 4;

  private final byte[] row;

  /** For each target pixel, where its first tap is in {@link #row}. */
  private final int[] starts;

  /** For each tap, each target pixel's weight; 0 where a pixel has fewer. */
  private final int[][] weights;

  private final int[] low;
  private final int[] middle;
  private final int[] high;

  /** Takes the taps of each target pixel, in a source of some width. */
  RowScaler(FixedTaps[] pixels, int width) {
    FixedTaps[] taps = Arrays.stream(pixels).map(it -> it.inside(width)).toArray(FixedTaps[]::new);
    int left = taps[0].first();
    int right = taps[taps.length - 1].last(width) + 1;
    weights = new int[(FixedTaps.widest(taps) + 1) / 2 * 2][taps.length];
    row = new byte[3 * (right - left + weights.length + TAPS_A_ROUND)];
    starts = new int[taps.length];
    for (int x = 0; x < taps.length; x++) {
      starts[x] = 3 * (taps[x].first() - left);
      for (int tap = 0; tap < taps[x].weights().length; tap++) {
        weights[tap][x] = taps[x].weights()[tap];
      }
    }
    low = new int[taps.length];
    middle = new int[taps.length];
    high = new int[taps.length];
  }

  /** Scales one row into its sums of red, of green and of blue. */
  void scale(RgbRows rows, int y, int[][] sums) throws VideoException {
    rows.copy(y, row);
    for (int tap = 0; tap < weights.length; tap += TAPS_A_ROUND) {
      boolean four = tap + 2 < weights.length;
      if (four) {
        fetchFour(row, starts, 3 * tap, low, middle, high);
      } else {
        fetchTwo(row, starts, 3 * tap, low, middle);
      }
      add(low, 0, low, 24, tap, sums[0]);
      add(low, 8, middle, 0, tap, sums[1]);
      add(low, 16, middle, 8, tap, sums[2]);
      if (four) {
        add(middle, 16, high, 8, tap + 2, sums[0]);
        add(middle, 24, high, 16, tap + 2, sums[1]);
        add(high, 0, high, 24, tap + 2, sums[2]);
      }
    }
  }

  // With fields in place of parameters, the JIT would read each again after every store.
  private static void fetchTwo(byte[] row, int[] starts, int offset, int[] low, int[] middle) {
    for (int x = 0; x < starts.length; x++) {
      int at = starts[x] + offset;
      low[x] = (int) WORD.get(row, at);
      middle[x] = (int) WORD.get(row, at + 4);
    }
  }

  private static void fetchFour(
      byte[] row, int[] starts, int offset, int[] low, int[] middle, int[] high) {
    for (int x = 0; x < starts.length; x++) {
      int at = starts[x] + offset;
      low[x] = (int) WORD.get(row, at);
      middle[x] = (int) WORD.get(row, at + 4);
      high[x] = (int) WORD.get(row, at + 8);
    }
  }

  /** Adds a tap and the next, each the byte at some bit of a word. The first two start a sum. */
  private void add(int[] one, int oneBit, int[] two, int twoBit, int tap, int[] sums) {
    int[] ofOne = weights[tap];
    int[] ofTwo = weights[tap + 1];
    if (tap == 0) {
      for (int x = 0; x < sums.length; x++) {
        sums[x] = (one[x] >> oneBit & 0xff) * ofOne[x] + (two[x] >> twoBit & 0xff) * ofTwo[x];
      }
    } else {
      for (int x = 0; x < sums.length; x++) {
        sums[x] += (one[x] >> oneBit & 0xff) * ofOne[x] + (two[x] >> twoBit & 0xff) * ofTwo[x];
      }
    }
  }
}
