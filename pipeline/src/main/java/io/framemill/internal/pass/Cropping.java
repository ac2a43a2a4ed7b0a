package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.bars.Edges;
import io.framemill.internal.sample.RowShapes;
import io.framemill.spi.Region;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stage of a pass that hands each clip on without the bars that all its frames share. */
final class Cropping {
  /** Chroma and MP4 both come in pairs of pixels. */
  private static final int STEP = 2;

  /** Finding the bars takes longer than a preview. */
  private static final int FRAMES_A_GUESS = 32;

  private final RowShapes shapes;
  private final PlannedClip.Receiver next;
  private final Stage stage;
  private @Nullable Region latestCrop;
  private @Nullable Region guess;
  private int previewed;

  Cropping(HeldFrames frames, MemoryBudget budget, RowShapes shapes, PlannedClip.Receiver next) {
    this.shapes = shapes;
    this.next = next;
    stage = new Stage(frames, HeldFrames.Need.EDGES, budget, clip -> List.of(new BarSearch(clip)));
  }

  void offer(PlannedClip clip) throws VideoException, IOException {
    stage.offer(clip);
  }

  void finish() throws VideoException, IOException {
    stage.finish();
  }

  /**
   * Previews a frame for which there is no room. Its clip's crop is not known yet, so the judges
   * see it with a recent frame's and with the latest clip's. Any other costs one more decode.
   */
  void preview(SourceFrame frame, Extractors judges) throws VideoException, IOException {
    Edges edges = frame.preview(Edges.PREVIEW);
    if (previewed++ % FRAMES_A_GUESS == 0) {
      guess = edges.picture(STEP).orElse(null);
    }
    judges.preview(frame.cropped(guess));
    judges.preview(frame.cropped(latestCrop));
  }

  private final class BarSearch implements FrameAssembler.Buffer {
    private final PlannedClip clip;
    private @Nullable Edges edges;

    BarSearch(PlannedClip clip) {
      this.clip = clip;
    }

    @Override
    public int[] frames() {
      return clip.frames();
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException {
      Edges own = frame.preview(Edges.PREVIEW);
      edges = edges == null ? own : edges.plus(own);
    }

    @Override
    public void finish() throws VideoException, IOException {
      latestCrop = requireNonNull(edges).picture(STEP).orElse(null);
      next.accept(latestCrop == null ? clip : clip.croppedTo(latestCrop, shapes));
    }
  }
}
