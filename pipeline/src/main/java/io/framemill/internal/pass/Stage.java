package io.framemill.internal.pass;

import static java.util.Comparator.naturalOrder;

import io.framemill.spi.Region;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;

/**
 * A stage of a pass that needs its clips' frames. It does a clip at once if those are all held.
 * Otherwise that clip and the ones after it wait, and {@link #finish} decodes for them together.
 */
final class Stage {
  /** Says what is to get a clip's frames. Buffers are finished in their order. */
  @FunctionalInterface
  interface Work {
    List<FrameAssembler.Buffer> buffersFor(PlannedClip clip) throws VideoException, IOException;
  }

  private final HeldFrames frames;
  private final HeldFrames.Need need;
  private final MemoryBudget budget;
  private final Work work;
  private final Queue<PlannedClip> waiting = new ArrayDeque<>();

  Stage(HeldFrames frames, HeldFrames.Need need, MemoryBudget budget, Work work) {
    this.frames = frames;
    this.need = need;
    this.budget = budget;
    this.work = work;
  }

  /** Takes a clip. It never decodes, so it may be called while an earlier stage does. */
  void offer(PlannedClip clip) throws VideoException, IOException {
    frames.claim(clip.frames());
    waiting.add(clip);
    if (waiting.size() == 1 && isHeld(clip)) {
      run(1);
    }
  }

  private boolean isHeld(PlannedClip clip) {
    HeldFrames.Need needed = needOf(clip);
    return Arrays.stream(clip.frames()).allMatch(frame -> frames.has(frame, needed));
  }

  /** Does the clips that wait. */
  void finish() throws VideoException, IOException {
    // Held frames are mostly the first waiting clip's. Doing it alone frees their room for rows.
    if (need == HeldFrames.Need.PIXELS && !frames.isEmpty() && waiting.size() > 1) {
      run(1);
      frames.clear();
    }
    run(waiting.size());
  }

  private HeldFrames.Need needOf(PlannedClip clip) {
    return need == HeldFrames.Need.PREVIEWS
            && Arrays.stream(clip.frames())
                .anyMatch(frame -> frames.hasOnlyOtherPreviews(frame, clip.crop()))
        ? HeldFrames.Need.PIXELS_TO_JUDGE
        : need;
  }

  private void run(int clips) throws VideoException, IOException {
    HeldFrames.Need most =
        waiting.stream().limit(clips).map(this::needOf).max(naturalOrder()).orElse(need);
    FrameAssembler assembler =
        new FrameAssembler(
            (wanted, receiver) -> frames.read(wanted, most, receiver), budget.roomForRows());
    for (int done = 0; done < clips; done++) {
      PlannedClip clip = waiting.remove();
      for (Iterator<FrameAssembler.Buffer> buffers = work.buffersFor(clip).iterator();
          buffers.hasNext(); ) {
        FrameAssembler.Buffer buffer = buffers.next();
        assembler.add(
            clip.crop() == null ? buffer : new Cropped(buffer, clip.crop()),
            buffers.hasNext() ? () -> {} : () -> frames.release(clip.frames()));
      }
    }
    assembler.flush();
  }

  /** Shows a buffer only a part of each frame. */
  private record Cropped(FrameAssembler.Buffer buffer, Region part)
      implements FrameAssembler.Buffer {
    @Override
    public int[] frames() {
      return buffer.frames();
    }

    @Override
    public long bytes() {
      return buffer.bytes();
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      buffer.put(slot, frame.cropped(part));
    }

    @Override
    public void finish() throws VideoException, IOException {
      buffer.finish();
    }
  }
}
