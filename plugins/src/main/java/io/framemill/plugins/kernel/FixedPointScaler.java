package io.framemill.plugins.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.framemill.plugins.picture.Patch;
import io.framemill.plugins.picture.RgbRows;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Scales 8-bit RGB across, then down, in integers. It makes only a rectangle of the target, and has
 * only those pixels of the source converted that the rectangle reads.
 */
final class FixedPointScaler implements Kernel.Scaler {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  /**
   * What depends on the source's size.
   *
   * @param window the latest source rows, scaled across, by channel; few, so they stay in the cache
   */
  private record Passes(
      Size source, RowScaler across, FixedTaps[] down, Patch read, int[][][] window) {}

  private final FixedPointRule rule;
  private final Size target;
  private final Rectangle kept;
  private final int[][] levels;
  private final byte[] output;
  private @Nullable Passes passes;

  FixedPointScaler(FixedPointRule rule, Resize resize) {
    this.rule = rule;
    target = resize.scaled();
    kept = Rectangle.shownBy(resize);
    levels = new int[3][kept.right() - kept.left()];
    // Each pixel is stored as four bytes, of which the next pixel overwrites one.
    output = new byte[(int) (3 * target.area() + 1)];
  }

  private Passes passesFrom(Size source) {
    FixedTaps[] columns = rule.taps(source.width(), target.width());
    FixedTaps[] down = rule.taps(source.height(), target.height());
    Patch read = kept.madeFrom(source, columns, down);
    RowScaler across =
        new RowScaler(Arrays.copyOfRange(columns, kept.left(), kept.right()), source.width());
    return new Passes(
        source, across, down, read, new int[FixedTaps.widest(down)][3][levels[0].length]);
  }

  @Override
  public Pixels scale(Frame frame) throws VideoException {
    Size source = frame.size();
    if (source.equals(target)) {
      return frame.rgb();
    }
    if (passes == null || !passes.source.equals(source)) {
      passes = passesFrom(source);
    }
    RgbRows rows = RgbRows.of(frame, passes.read);
    int next = 0;
    for (int y = kept.top(); y < kept.bottom(); y++) {
      FixedTaps taps = passes.down[y];
      int last = taps.last(source.height());
      for (next = Math.max(next, taps.at(0, source.height())); next <= last; next++) {
        int[][] sums = passes.window[next % passes.window.length];
        passes.across.scale(rows, next, sums);
        for (int[] channel : sums) {
          rule.roundAcross(channel);
        }
      }
      scaleDown(passes, taps);
      pack(levels[0], levels[1], levels[2]);
      store(levels[0], output, 3 * (y * target.width() + kept.left()));
    }
    return RgbImage.packed(target, output);
  }

  private void scaleDown(Passes from, FixedTaps taps) {
    int[][] rows = new int[taps.weights().length][];
    for (int channel = 0; channel < 3; channel++) {
      for (int tap = 0; tap < rows.length; tap++) {
        rows[tap] = from.window[taps.at(tap, from.source.height()) % from.window.length][channel];
      }
      rule.scaleDown(rows, taps.weights(), 3 * kept.left() + channel, levels[channel]);
    }
  }

  private static void store(int[] pixels, byte[] output, int offset) {
    for (int x = 0; x < pixels.length; x++) {
      WORD.set(output, offset + 3 * x, pixels[x]);
    }
  }

  private static void pack(int[] red, int[] green, int[] blue) {
    for (int x = 0; x < red.length; x++) {
      red[x] |= green[x] << 8 | blue[x] << 16;
    }
  }
}
