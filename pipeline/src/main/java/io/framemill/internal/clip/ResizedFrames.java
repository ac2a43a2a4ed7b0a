package io.framemill.internal.clip;

import static java.util.Comparator.comparing;

import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.format.RowPosition;
import io.framemill.spi.Resize;
import io.framemill.spi.Spec;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Some neighbouring frames of a row, resized. Decoded frames are far larger than resized ones, so
 * between steps a row travels in several segments.
 *
 * @param row the whole row's header
 * @param firstSlot where in the row these frames start
 */
public record ResizedFrames(RowHeader row, int firstSlot, byte[] pixels, List<Tensor> tensors)
    implements Serializable {
  public static final Comparator<ResizedFrames> ORDER =
      comparing((ResizedFrames segment) -> segment.row.position(), RowPosition.ORDER)
          .thenComparingInt(ResizedFrames::firstSlot);

  /** Resizes frames, once for each view. */
  static List<ResizedFrames> of(DecodedFrames decoded, ClipWorker worker)
      throws VideoException, IOException {
    ResolvedRecipe recipe = worker.settings().recipe(Spec.parseWords(decoded.params()));
    Resize resize = recipe.resize(decoded.seen(), decoded.clip());
    RowHeader part = decoded.part();
    int views = part.position().views();
    if (!resize.output().equals(part.size()) || resize.views().size() != views) {
      throw recipe.resizer().blame("gave another plan when it was asked again");
    }
    byte[][] pixels = new byte[views][decoded.frames().size() * part.frameBytes()];
    try (FrameResizer resizer = new FrameResizer(recipe)) {
      for (int slot = 0; slot < decoded.frames().size(); slot++) {
        worker.deadline().check();
        for (int view = 0; view < views; view++) {
          resizer.write(slot, decoded.frames().get(slot), resize, view, pixels[view], slot);
        }
      }
    }
    return IntStream.range(0, views)
        .mapToObj(
            view ->
                new ResizedFrames(
                    part.inView(view),
                    decoded.firstSlot(),
                    pixels[view],
                    decoded.tensors().get(view)))
        .toList();
  }

  /** Joins a row's segments, in order; empty if one is missing or doubled. */
  public static Optional<Row> join(List<ResizedFrames> segments) {
    ResizedFrames first = segments.get(0);
    ByteBuffer pixels = ByteBuffer.allocate(first.row.rawBytes());
    for (ResizedFrames segment : segments) {
      if ((long) segment.firstSlot * first.row.frameBytes() != pixels.position()) {
        return Optional.empty();
      }
      pixels.put(segment.pixels);
    }
    return pixels.hasRemaining()
        ? Optional.empty()
        : Optional.of(Row.raw(first.row, pixels.array(), first.tensors));
  }
}
