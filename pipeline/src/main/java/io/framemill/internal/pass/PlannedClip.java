package io.framemill.internal.pass;

import io.framemill.internal.row.RowHeader;
import io.framemill.spi.Clip;
import io.framemill.spi.Resize;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/**
 * A clip on its way through a pass.
 *
 * @param whole its header, in its first view and in one part
 * @param sound is asked only by those who need it
 * @param values by view, those that are to be stored; none before it is judged
 */
record PlannedClip(
    Clip clip,
    Resize resize,
    RowHeader whole,
    Supplier<ClipSound> sound,
    List<List<Value>> values) {
  /** Takes a pass's clips, in order. */
  @FunctionalInterface
  interface Receiver {
    void accept(PlannedClip clip) throws VideoException, IOException;
  }

  int number() {
    return whole.position().clip();
  }

  /** Returns its frames, numbered in the whole video. */
  int[] frames() {
    return whole.frameIndices();
  }

  List<Value> valuesOf(RowHeader row) {
    return values.isEmpty() ? List.of() : values.get(row.position().view());
  }

  PlannedClip with(List<List<Value>> known) {
    return new PlannedClip(clip, resize, whole, sound, known);
  }
}
