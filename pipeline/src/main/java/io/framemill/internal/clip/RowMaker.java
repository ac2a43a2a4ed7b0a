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
        RowHeader row = part.inView(view);
        decoder.fill(
            clip,
            isMp4()
                ? new Mp4Buffer(clip, row, extras, rows)
                : new TensorBuffer(clip, row, extras, rows));
      }
    }
  }

  @Override
  public void close() {
    openFiles.forEach(Mp4Encoder.Writer::close);
    resizer.close();
  }

  /** A row that is being filled. It allocates when it gets its first frame. */
  private abstract class RowBuffer implements FrameAssembler.Buffer {
    final PieceDecoder.Planned clip;
    final RowHeader header;
    private final List<Tensor> extras;
    private final Task.Output<Row> rows;

    RowBuffer(
        PieceDecoder.Planned clip, RowHeader header, List<Tensor> extras, Task.Output<Row> rows) {
      this.clip = clip;
      this.header = header;
      this.extras = extras;
      this.rows = rows;
    }

    /** Returns the full row, as it is stored. */
    abstract Row row(RowHeader measured, List<Tensor> tensors) throws VideoException;

    abstract void free();

    @Override
    public int[] frames() {
      return header.frameIndices();
    }

    @Override
    public long bytes() {
      return bufferBytes(header);
    }

    @Override
    public void finish() throws VideoException {
      if (!clip.measurement().isDropped()) {
        // Masks are read only now, since a long clip's would not fit in memory.
        rows.accept(
            row(clip.measurement().addTo(header), sampled.tensors(header, clip.resize(), extras)));
      }
      free();
    }
  }

  /** Holds all frames as a tensor. */
  private final class TensorBuffer extends RowBuffer {
    private byte @Nullable [] pixels;

    TensorBuffer(
        PieceDecoder.Planned clip, RowHeader header, List<Tensor> extras, Task.Output<Row> rows) {
      super(clip, header, extras, rows);
    }

    @Override
    public void put(int slot, int index, Frame frame) throws VideoException {
      if (pixels == null) {
        pixels = new byte[header.rawBytes()];
      }
      resizer.write(index, frame, clip.resize(), header.position().view(), pixels, slot);
    }

    @Override
    Row row(RowHeader measured, List<Tensor> tensors) throws VideoException {
      return settings.encode(Row.raw(measured, requireNonNull(pixels), tensors));
    }

    @Override
    void free() {
      pixels = null;
    }
  }

  /** Hands each frame to an encoder, so that a clip of any length can be one file. */
  private final class Mp4Buffer extends RowBuffer {
    private byte[] picture = {};
    private Mp4Encoder.@Nullable Writer file;

    Mp4Buffer(
        PieceDecoder.Planned clip, RowHeader header, List<Tensor> extras, Task.Output<Row> rows) {
      super(clip, header, extras, rows);
    }

    @Override
    public void put(int slot, int index, Frame frame) throws VideoException {
      if (file == null) {
        picture = new byte[header.frameBytes()];
        file = Mp4Encoding.open(header, header.frames(), settings.quality());
        openFiles.add(file);
      }
      resizer.write(index, frame, clip.resize(), header.position().view(), picture, 0);
      file.put(slot, TensorFormat.bytes(header.layout()).picture(picture, 0, header.size()));
    }

    @Override
    Row row(RowHeader measured, List<Tensor> tensors) throws VideoException {
      return Mp4Encoding.row(measured, requireNonNull(file).finish(), tensors);
    }

    @Override
    void free() {
      openFiles.remove(file);
      requireNonNull(file).close();
      file = null;
      picture = new byte[0];
    }
  }
}
