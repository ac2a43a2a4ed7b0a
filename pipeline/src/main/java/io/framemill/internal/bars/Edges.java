package io.framemill.internal.bars;

import io.framemill.spi.Measure;
import io.framemill.spi.Region;
import io.framemill.spi.Size;
import io.framemill.spi.Span;
import io.framemill.spi.internal.Luma;
import java.util.Optional;

/** What some frames show of their rows and columns: enough to tell where their bars end. */
public final class Edges {
  public static final Measure.Preview<Edges> PREVIEW = frame -> of(Luma.of(frame));

  /** A smaller picture is rather something lit in the dark. 9:16 in 21:9 is a quarter. */
  private static final double LEAST_SHARE = 0.2;

  private final Size size;
  private final Lines rows;
  private final Lines columns;

  private Edges(Size size, Lines rows, Lines columns) {
    this.size = size;
    this.rows = rows;
    this.columns = columns;
  }

  public static Edges of(Luma frame) {
    Size size = frame.size();
    return new Edges(
        size,
        Lines.of(size.height(), size.width(), frame::at),
        Lines.of(size.width(), size.height(), (x, y) -> frame.at(y, x)));
  }

  /**
   * Returns what these frames and some more show. Frames of several sizes have no bars in common.
   */
  public Edges plus(Edges more) {
    return size.equals(more.size)
        ? new Edges(size, rows.plus(more.rows), columns.plus(more.columns))
        : new Edges(size, Lines.LIT, Lines.LIT);
  }

  /**
   * Returns what lies between the bars, if there are any.
   *
   * @param step each side that has a bar is moved inwards to a multiple of this
   */
  public Optional<Region> picture(int step) {
    Span down = inside(barsOf(rows, columns), size.height(), step);
    Span across = inside(barsOf(columns, rows), size.width(), step);
    long area =
        (long) Math.max(0, down.to() - down.from()) * Math.max(0, across.to() - across.from());
    return area == size.area() || area < LEAST_SHARE * size.area()
        ? Optional.empty()
        : Optional.of(
            new Region(
                down.from(),
                across.from(),
                new Size(down.to() - down.from(), across.to() - across.from())));
  }

  /** The dark ends of lines are left out only if they look like bars themselves. */
  private static Bars barsOf(Lines lines, Lines crossing) {
    boolean isCrossed = !Bars.of(crossing, true).equals(Bars.NONE);
    return Bars.of(lines, isCrossed);
  }

  private static Span inside(Bars bars, int lines, int step) {
    return bars.equals(Bars.NONE)
        ? new Span(0, lines)
        : new Span((bars.near() + step - 1) / step * step, (lines - bars.far()) / step * step);
  }
}
