package io.framemill.internal.format;

import static java.util.Comparator.comparingInt;

import java.io.Serializable;
import java.util.Comparator;

/** Which view of which clip a row holds, and which part of that. */
public record RowPosition(int clip, int clips, int view, int views, int part, int parts)
    implements Serializable {
  /** The order of a piece's rows. */
  public static final Comparator<RowPosition> ORDER =
      comparingInt(RowPosition::clip)
          .thenComparingInt(RowPosition::view)
          .thenComparingInt(RowPosition::part);
}
