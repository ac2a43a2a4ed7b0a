package io.framemill.plugins.sound;

import io.framemill.plugins.container.Edit;
import io.framemill.spi.Limits;
import io.framemill.spi.VideoException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Lays a track's chunks out as an MP4's edit list plays them. */
final class EditList {
  private EditList() {}

  /** Returns the chunks that each edit plays, after one that only gets the decoder going. */
  static List<Chunk> apply(List<Edit> edits, List<Chunk> chunks, double tick)
      throws VideoException {
    double[] starts = chunks.stream().mapToDouble(Chunk::start).toArray();
    List<Chunk> played = new ArrayList<>();
    for (Edit edit : edits) {
      double from = edit.from() * tick;
      double to = from + edit.seconds();
      int found = Arrays.binarySearch(starts, from);
      int runUp = Math.max(0, (found >= 0 ? found : -found - 2) - 1);
      for (int at = runUp; at < starts.length && starts[at] < to; at++) {
        played.add(chunks.get(at).heardBetween(from, to).shiftedBy(edit.playedAt() - from));
      }
      Limits.checkFrames(played.size());
    }
    return played;
  }
}
