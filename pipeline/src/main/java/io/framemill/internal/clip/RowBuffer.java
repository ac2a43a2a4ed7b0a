package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.isolate.Task;
import io.framemill.spi.Frame;
import io.framemill.spi.Resize;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row that is being filled. Each frame is resized as it comes, so no full-size frame is kept. */
final class RowBuffer implements FrameAssembler.Buffer {
  private final RowHeader header;
  private final Resize resize;
  private final FrameResizer resizer;
  private final Task.Output<Row> rows;
  private byte @Nullable [] pixels;

  private RowBuffer(RowHeader header, Resize resize, FrameResizer resizer, Task.Output<Row> rows) {
    this.header = header;
    this.resize = resize;
    this.resizer = resizer;
    this.rows = rows;
  }

  /** Fills a buffer for each row of a piece, and hands the rows over in order. */
  static void fillAll(PieceDecoder decoder, ClipSettings settings, Task.Output<Row> rows)
      throws VideoException, IOException {
    try (FrameResizer resizer = new FrameResizer(decoder.sampled().recipe())) {
      FrameAssembler assembler =
          new FrameAssembler(
              (frames, receiver) -> {
                resizer.forget();
                decoder.read(frames, receiver);
              },
              FrameAssembler.BUDGET_BYTES);
      decoder.forEachClip(
          (clip, resize, whole) -> {
            List<Tensor> extras = decoder.extras(whole);
            // Masks are read when their row is full, since a long clip's would not fit in memory.
            Task.Output<Row> encoded =
                row -> {
                  List<Tensor> tensors = decoder.sampled().tensors(row.header(), resize, extras);
                  rows.accept(settings.encode(Row.raw(row.header(), row.pixels(), tensors)));
                };
            List<RowHeader> parts = decoder.sampled().parts(whole);
            for (int view = 0; view < whole.position().views(); view++) {
              for (RowHeader part : parts) {
                assembler.add(new RowBuffer(part.inView(view), resize, resizer, encoded));
              }
            }
          });
      assembler.flush();
    }
  }

  @Override
  public int[] frames() {
    return header.frameIndices();
  }

  @Override
  public long bytes() {
    return header.rawBytes();
  }

  @Override
  public void put(int slot, int index, Frame frame) throws VideoException {
    if (pixels == null) {
      pixels = new byte[header.rawBytes()];
    }
    resizer.write(index, frame, resize, header.position().view(), pixels, slot);
  }

  @Override
  public void finish() throws VideoException {
    Row row = Row.raw(header, requireNonNull(pixels), List.of());
    pixels = null;
    rows.accept(row);
  }
}
