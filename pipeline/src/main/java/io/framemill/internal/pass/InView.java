package io.framemill.internal.pass;

import io.framemill.spi.Frame;
import io.framemill.spi.Resize;
import io.framemill.spi.VideoException;
import java.io.IOException;

/** Shows extractors the frames of one view, as they are stored. */
record InView(Extractors.Work work, FrameResizer resizer, Resize resize, int view)
    implements FrameAssembler.Buffer {
  @Override
  public int[] frames() {
    return work.frames();
  }

  @Override
  public void put(int slot, SourceFrame frame) throws VideoException, IOException {
    if (work.wants(slot)) {
      work.put(
          slot,
          new SourceFrame(frame.index(), Frame.of(resizer.view(frame, resize, view).picture())));
    }
  }

  @Override
  public void finish() throws VideoException, IOException {
    work.finish();
  }
}
