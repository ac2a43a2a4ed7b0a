package io.framemill.plugins.kernel;

import io.framemill.plugins.picture.Patch;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import java.util.BitSet;
import java.util.IntSummaryStatistics;

/** Pixels of a picture, up to but without {@code bottom} and {@code right}. It is never empty. */
record Rectangle(int top, int left, int bottom, int right) {
  /** Returns what the views of a resize show of its scaled frame, and what lies between them. */
  static Rectangle shownBy(Resize resize) {
    IntSummaryStatistics tops =
        resize.views().stream().mapToInt(Resize.Corner::top).summaryStatistics();
    IntSummaryStatistics lefts =
        resize.views().stream().mapToInt(Resize.Corner::left).summaryStatistics();
    Size scaled = resize.scaled();
    int top = clamp(tops.getMin(), 0, scaled.height() - 1);
    int left = clamp(lefts.getMin(), 0, scaled.width() - 1);
    return new Rectangle(
        top,
        left,
        clamp((long) tops.getMax() + resize.output().height(), top + 1, scaled.height()),
        clamp((long) lefts.getMax() + resize.output().width(), left + 1, scaled.width()));
  }

  /** Returns the pixels of a source that these are made from, given the taps of all the target. */
  Patch madeFrom(Size source, FixedTaps[] across, FixedTaps[] down) {
    BitSet rows = new BitSet();
    for (int y = top; y < bottom; y++) {
      rows.set(down[y].at(0, source.height()), down[y].last(source.height()) + 1);
    }
    return new Patch(
        rows, across[left].at(0, source.width()), across[right - 1].last(source.width()) + 1);
  }

  long area() {
    return (long) (bottom - top) * (right - left);
  }

  private static int clamp(long value, int least, int most) {
    return (int) Math.max(least, Math.min(most, value));
  }
}
