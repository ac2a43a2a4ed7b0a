package io.framemill.internal.pass;

import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.sample.Part;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.sample.SampledVideo;
import io.framemill.spi.Span;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The last stage of a pass whose frames are resized by another step: copies them as they are. */
record CopyBuffers(
    SampledVideo sampled, RowShapes shapes, SideTensors sideTensors, Outbox<DecodedFrames> outbox) {
  /** A runner copies each element, so they are kept well below a row's size. */
  private static final long MAX_BYTES = 32 << 20;

  List<FrameAssembler.Buffer> of(PlannedClip clip, Extractors ofSource) throws VideoException {
    Extractors.Work work = ofSource.on(clip);
    List<FrameAssembler.Buffer> buffers =
        new ArrayList<>(ofSource.isEmpty() ? List.of() : List.of(work));
    int most = (int) Math.max(1, MAX_BYTES / frameBytes());
    for (Part part : shapes.parts(clip.clip(), clip.whole())) {
      int frames = part.header().frames();
      for (int slot = 0; slot < frames; slot += most) {
        buffers.add(new Copy(clip, part, new Span(slot, Math.min(frames, slot + most)), work));
      }
    }
    return buffers;
  }

  private long frameBytes() {
    return 3 * sampled.info().size().area();
  }

  private final class Copy implements FrameAssembler.Buffer {
    private final PlannedClip clip;
    private final Part part;
    private final Span slots;
    private final Extractors.Work work;
    private final Map<Integer, CopiedFrame> copies = new TreeMap<>();

    Copy(PlannedClip clip, Part part, Span slots, Extractors.Work work) {
      this.clip = clip;
      this.part = part;
      this.slots = slots;
      this.work = work;
    }

    @Override
    public int[] frames() {
      return Arrays.copyOfRange(part.header().frameIndices(), slots.from(), slots.to());
    }

    @Override
    public long bytes() {
      return (slots.to() - slots.from()) * frameBytes();
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException {
      copies.put(slot, CopiedFrame.of(frame.pixels(), clip.resize().kernel().readsRawPictures()));
    }

    @Override
    public void finish() throws VideoException, IOException {
      boolean starts = slots.from() == 0;
      List<Row> views = new ArrayList<>();
      for (int view = 0; view < part.header().position().views(); view++) {
        RowHeader row = part.header().inView(view);
        views.add(
            starts
                ? new Row(row, null, sideTensors.of(clip, row, part.sound()))
                    .withValuesOfClip(clip.valuesOf(row))
                : new Row(row, null, List.of()));
      }
      List<CopiedFrame> frames = List.copyOf(copies.values());
      copies.clear();
      outbox.add(
          bytes() + (starts ? views.size() * part.soundBytes() : 0),
          starts ? List.of(work) : List.of(),
          values ->
              new DecodedFrames(
                  sampled.request().params(),
                  clip.video(),
                  clip.clip(),
                  views.stream().map(row -> row.withValuesOfClip(values)).toList(),
                  slots.from(),
                  frames));
    }
  }
}
