package io.framemill.internal.pass;

import io.framemill.internal.settings.Curation;
import io.framemill.internal.settings.KeepRule;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Shows a clip to the extractors that {@code --keep} needs, and hands it on with its verdict. Each
 * of its views has to pass.
 *
 * @param work that on its source frames and its sound
 * @param views that on the stored frames of each view
 */
record Judgement(
    PlannedClip clip,
    Extractors.Work work,
    List<InView> views,
    Curation curation,
    List<Field> stored,
    Receiver next)
    implements FrameAssembler.Buffer {
  /** Takes a clip, and the first rule that it failed if there is one. */
  @FunctionalInterface
  interface Receiver {
    void accept(PlannedClip clip, Optional<KeepRule> failed) throws VideoException, IOException;
  }

  @Override
  public int[] frames() {
    return clip.frames();
  }

  @Override
  public void put(int slot, SourceFrame frame) throws VideoException, IOException {
    work.put(slot, frame);
    for (InView view : views) {
      view.put(slot, frame);
    }
  }

  @Override
  public void finish() throws VideoException, IOException {
    work.finish();
    for (InView view : views) {
      view.finish();
    }
    List<List<Value>> toStore = new ArrayList<>();
    Optional<KeepRule> failed = Optional.empty();
    for (InView view : views) {
      List<Value> values =
          Stream.concat(work.values().stream(), view.work().values().stream()).toList();
      toStore.add(values.stream().filter(value -> stored.contains(Field.of(value))).toList());
      failed = failed.or(() -> curation.firstFailed(values));
    }
    next.accept(clip.with(toStore), failed);
  }
}
