package io.framemill.internal.row;

import static java.util.Comparator.comparingInt;

import java.io.Serializable;
import java.util.Comparator;

/**
 * Which view of which clip a row holds, and which part of that.
 *
 * @param clips how many its video has; 0 if the row is made before that is known
 */
public record RowPosition(int clip, int clips, int view, int views, int part, int parts)
    implements Serializable {
  /** The order of a piece's rows. */
  public static final Comparator<RowPosition> ORDER =
      comparingInt(RowPosition::clip)
          .thenComparingInt(RowPosition::view)
          .thenComparingInt(RowPosition::part);

  RowPosition inView(int other) {
    return new RowPosition(clip, clips, other, views, part, parts);
  }

  RowPosition asPart(int number, int count) {
    return new RowPosition(clip, clips, view, views, number, count);
  }
}
