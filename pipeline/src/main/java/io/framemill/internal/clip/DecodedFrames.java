package io.framemill.internal.clip;

import io.framemill.internal.format.RowHeader;
import io.framemill.internal.isolate.Task;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Resize;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Some neighbouring frames of a clip at full size, with all that it takes to resize them.
 *
 * @param params the manifest row's parameters
 * @param part the header of the part that they belong to, in its first view
 * @param firstSlot where in that part they start
 * @param tensors for each view, the tensors of the whole part, which are none unless these frames
 *     start it
 */
public record DecodedFrames(
    String params,
    VideoInfo seen,
    Clip clip,
    RowHeader part,
    int firstSlot,
    List<StoredFrame> frames,
    List<List<Tensor>> tensors)
    implements Serializable {
  private static final long MAX_BYTES = 32 << 20;

  public DecodedFrames withFrames(List<StoredFrame> changed) {
    return new DecodedFrames(params, seen, clip, part, firstSlot, changed, tensors);
  }

  /** Returns these frames with their clip's measures and their part's tensors. */
  private DecodedFrames completed(
      SampledVideo sampled, PieceDecoder.Planned planned, List<Tensor> extras)
      throws VideoException {
    Resize resize = planned.resize();
    List<List<Tensor>> byView = new ArrayList<>();
    for (int view = 0; view < resize.views().size(); view++) {
      byView.add(firstSlot == 0 ? sampled.tensors(part.inView(view), resize, extras) : List.of());
    }
    return new DecodedFrames(
        params, seen, clip, planned.measurement().addTo(part), firstSlot, frames, byView);
  }

  /** Hands over all frames of a piece. */
  static void decodeAll(PieceDecoder decoder, Task.Output<DecodedFrames> output)
      throws VideoException, IOException {
    SampledVideo sampled = decoder.sampled();
    long frameBytes = 3 * sampled.seen().size().area();
    int most = (int) Math.max(1, MAX_BYTES / frameBytes);

    decoder.forEachClip(
        planned -> {
          RowHeader whole = planned.whole();
          List<Tensor> extras = decoder.extras(whole);
          for (RowHeader part : sampled.parts(whole)) {
            for (int slot = 0; slot < part.frames(); slot += most) {
              DecodedFrames empty =
                  new DecodedFrames(
                      sampled.request().params(),
                      sampled.seen(),
                      planned.clip(),
                      part,
                      slot,
                      List.of(),
                      List.of());
              int[] frames =
                  Arrays.copyOfRange(
                      part.frameIndices(), slot, Math.min(part.frames(), slot + most));
              decoder.fill(
                  planned,
                  new Buffer(
                      empty,
                      frames,
                      frames.length * frameBytes,
                      planned.resize().kernel().readsRawPictures(),
                      new TreeMap<>(),
                      full -> {
                        if (!planned.measurement().isDropped()) {
                          output.accept(full.completed(sampled, planned, extras));
                        }
                      }));
            }
          }
        });
  }

  private record Buffer(
      DecodedFrames empty,
      int[] frames,
      long bytes,
      boolean withRaw,
      Map<Integer, StoredFrame> slots,
      Task.Output<DecodedFrames> output)
      implements FrameAssembler.Buffer {
    @Override
    public void put(int slot, int index, Frame frame) throws VideoException {
      slots.put(slot, StoredFrame.of(frame, withRaw));
    }

    @Override
    public void finish() throws VideoException {
      output.accept(empty.withFrames(List.copyOf(slots.values())));
      slots.clear();
    }
  }
}
