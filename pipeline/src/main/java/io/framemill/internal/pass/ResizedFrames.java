package io.framemill.internal.pass;

import static java.util.Comparator.comparing;

import io.framemill.internal.encoding.ResizedFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.row.RowPosition;
import io.framemill.internal.settings.ResolvedRecipe;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.internal.video.VideoWorker;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Spec;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some neighbouring frames of a row, resized. Decoded frames are far larger than resized ones, so
 * between steps a row travels in several segments.
 *
 * @param row the whole row without frames, and with its values if this segment starts it
 * @param firstSlot where in the row these frames start
 * @param yuv by their own slots, the frames that the encoding takes in that form
 */
public record ResizedFrames(Row row, int firstSlot, byte[] pixels, Map<Integer, RawPicture> yuv)
    implements Serializable {
  public static final Comparator<ResizedFrames> ORDER =
      comparing((ResizedFrames segment) -> segment.row.header().position(), RowPosition.ORDER)
          .thenComparingInt(ResizedFrames::firstSlot);

  /** Resizes frames, once for each view. */
  public static List<ResizedFrames> of(DecodedFrames decoded, VideoWorker worker)
      throws VideoException, IOException {
    ResolvedRecipe recipe = worker.settings().recipe(Spec.parseWords(decoded.params()));
    Resize resize = recipe.resize(decoded.video(), decoded.clip());
    int views = decoded.views().size();
    if (!resize.output().equals(decoded.part().size()) || resize.views().size() != views) {
      throw recipe.resizer().blame("gave another plan when it was asked again");
    }
    byte[][] pixels = new byte[views][decoded.frames().size() * decoded.part().frameBytes()];
    List<Map<Integer, RawPicture>> yuv =
        Stream.<Map<Integer, RawPicture>>generate(HashMap::new).limit(views).toList();
    try (FrameResizer resizer = new FrameResizer(recipe)) {
      for (int slot = 0; slot < decoded.frames().size(); slot++) {
        worker.deadline().check();
        SourceFrame frame = new SourceFrame(slot, decoded.frames().get(slot));
        for (int view = 0; view < views; view++) {
          ResizedFrame resized = resizer.view(frame, resize, view);
          resized.writeTo(pixels[view], slot);
          Optional<RawPicture> direct =
              worker.settings().encoding().takesYuv() ? resized.yuv() : Optional.empty();
          if (direct.isPresent()) {
            yuv.get(view).put(slot, direct.get());
          }
        }
      }
    }
    return IntStream.range(0, views)
        .mapToObj(
            view ->
                new ResizedFrames(
                    decoded.views().get(view), decoded.firstSlot(), pixels[view], yuv.get(view)))
        .toList();
  }

  int frames() {
    return pixels.length / row.header().frameBytes();
  }

  /** Returns the frame in one of its own slots. */
  ResizedFrame frame(int own, TensorFormat tensor) {
    RowHeader header = row.header();
    return new ResizedFrame() {
      @Override
      public void writeTo(byte[] target, int slot) {
        System.arraycopy(
            pixels,
            own * header.frameBytes(),
            target,
            slot * header.frameBytes(),
            header.frameBytes());
      }

      @Override
      public RgbImage picture() {
        return tensor.picture(pixels, own, header.size());
      }

      @Override
      public Optional<RawPicture> yuv() {
        return Optional.ofNullable(yuv.get(own));
      }
    };
  }
}
