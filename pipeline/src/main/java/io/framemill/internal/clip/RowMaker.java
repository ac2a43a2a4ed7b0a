package io.framemill.internal.clip;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.format.Mp4Encoding;
import io.framemill.internal.format.Row;
import io.framemill.internal.format.RowHeader;
import io.framemill.internal.isolate.Task;
import io.framemill.internal.tensor.TensorFormat;
import io.framemill.spi.Clip;
import io.framemill.spi.Frame;
import io.framemill.spi.Tensor;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a piece's rows. Each frame is resized as it comes, so no full-size frame is kept. */
final class RowMaker implements AutoCloseable {
  /**
   * A row says how many clips its video has. Those that are made while the sampler is still looking
   * wait for that number, and making them stops at this size.
   */
  private static final long MAX_WAITING_BYTES = 128 << 20;

  private final PieceDecoder decoder;
  private final SampledVideo sampled;
  private final ClipSettings settings;
  private final FrameResizer resizer;
  private final Set<Mp4Encoder.Writer> openFiles = new HashSet<>();
  private final Deque<Row> waiting = new ArrayDeque<>();
  private long waitingBytes;

  RowMaker(PieceDecoder decoder, ClipSettings settings) {
    this.decoder = decoder;
    this.settings = settings;
    sampled = decoder.sampled();
    resizer = new FrameResizer(sampled.recipe());
    decoder.beforeEachRead(resizer::forget);
  }

  /** Hands over all rows, in order. */
  void makeAll(Task.Output<Row> rows) throws VideoException, IOException {
    int clips = decoder.settle(clip -> make(clip, this::hold), this::hasRoomFor);
    while (!waiting.isEmpty()) {
      rows.accept(waiting.remove().withClipCount(clips));
    }
    decoder.forEachClip(clip -> make(clip, rows));
  }

  private void hold(Row row) {
    waiting.add(row);
    waitingBytes += row.bytes();
  }

  private boolean hasRoomFor(Clip clip) throws VideoException, IOException {
    RowHeader whole = sampled.header(clip, sampled.resize(clip), 0, 1);
    long bytes = sampled.parts(whole).stream().mapToLong(this::bufferBytes).sum();
    return waitingBytes < MAX_WAITING_BYTES
        && bytes * whole.position().views() <= FrameAssembler.BUDGET_BYTES;
  }

  private boolean isMp4() {
    return settings.encoding() instanceof Mp4Encoding;
  }

  /** The encoder's own format is half the size of RGB. */
  private long bufferBytes(RowHeader row) {
    return isMp4() ? Math.min(Mp4Encoder.HELD_BYTES, row.rawBytes() / 2) : row.rawBytes();
  }

  private void make(PieceDecoder.Planned clip, Task.Output<Row> rows)
      throws VideoException, IOException {
    List<Tensor> extras = decoder.extras(clip.whole());
    List<RowHeader> parts = sampled.parts(clip.whole());
    for (int view = 0; view < clip.resize().views().size(); view++) {
      for (RowHeader part : parts) {
        decoder.fill(clip, new RowBuffer(clip, part.inView(view), extras, rows));
      }
    }
  }

  @Override
  public void close() {
    openFiles.forEach(Mp4Encoder.Writer::close);
    resizer.close();
  }

  /** A row that is being filled. For an MP4, its pixels are those of one frame at a time. */
  private final class RowBuffer implements FrameAssembler.Buffer {
    private final PieceDecoder.Planned clip;
    private final RowHeader header;
    private final List<Tensor> extras;
    private final Task.Output<Row> rows;
    private byte @Nullable [] pixels;
    private Mp4Encoder.@Nullable Writer file;

    RowBuffer(
        PieceDecoder.Planned clip, RowHeader header, List<Tensor> extras, Task.Output<Row> rows) {
      this.clip = clip;
      this.header = header;
      this.extras = extras;
      this.rows = rows;
    }

    @Override
    public int[] frames() {
      return header.frameIndices();
    }

    @Override
    public long bytes() {
      return bufferBytes(header);
    }

    @Override
    public void put(int slot, int index, Frame frame) throws VideoException {
      if (pixels == null) {
        pixels = new byte[isMp4() ? header.frameBytes() : header.rawBytes()];
      }
      resizer.write(
          index, frame, clip.resize(), header.position().view(), pixels, isMp4() ? 0 : slot);
      if (isMp4()) {
        if (file == null) {
          file = Mp4Encoding.open(header, header.frames(), settings.quality());
          openFiles.add(file);
        }
        file.put(slot, TensorFormat.bytes(header.layout()).picture(pixels, 0, header.size()));
      }
    }

    @Override
    public void finish() throws VideoException {
      byte[] full = requireNonNull(pixels);
      pixels = null;
      openFiles.remove(file);
      try (Mp4Encoder.Writer mp4 = file) {
        file = null;
        if (!clip.measurement().isDropped()) {
          RowHeader measured = clip.measurement().addTo(header);
          // Masks are read only now, since a long clip's would not fit in memory.
          List<Tensor> tensors = sampled.tensors(header, clip.resize(), extras);
          rows.accept(
              mp4 == null
                  ? settings.encode(Row.raw(measured, full, tensors))
                  : Mp4Encoding.row(measured, mp4.finish(), tensors));
        }
      }
    }
  }
}
