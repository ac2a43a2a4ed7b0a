package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.bars.Edges;
import io.framemill.internal.sample.RowShapes;
import io.framemill.spi.Region;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks at all frames of a clip for the bars that they share, and hands the clip on without them.
 */
final class BarSearch implements FrameAssembler.Buffer {
  /** Chroma and MP4 both come in pairs of pixels. */
  private static final int STEP = 2;

  private final PlannedClip clip;
  private final RowShapes shapes;
  private final PlannedClip.Receiver next;
  private @Nullable Edges edges;

  BarSearch(PlannedClip clip, RowShapes shapes, PlannedClip.Receiver next) {
    this.clip = clip;
    this.shapes = shapes;
    this.next = next;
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
    Optional<Region> picture = requireNonNull(edges).picture(STEP);
    next.accept(picture.isPresent() ? clip.croppedTo(picture.get(), shapes) : clip);
  }
}
