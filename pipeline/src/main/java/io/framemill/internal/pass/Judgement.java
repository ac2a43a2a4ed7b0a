package io.framemill.internal.pass;

import io.framemill.internal.settings.Curation;
import io.framemill.internal.settings.KeepRule;
import io.framemill.spi.Field;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Shows a clip to the extractors that {@code --keep} needs, and hands it on with its verdict. */
record Judgement(
    PlannedClip clip, Extractors.Work work, Curation curation, List<Field> stored, Receiver next)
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
  }

  @Override
  public void finish() throws VideoException, IOException {
    work.finish();
    List<Value> values = work.values();
    next.accept(
        clip.with(values.stream().filter(value -> stored.contains(Field.of(value))).toList()),
        curation.firstFailed(values));
  }
}
