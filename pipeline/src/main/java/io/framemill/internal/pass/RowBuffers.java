package io.framemill.internal.pass;

import static java.util.Objects.requireNonNull;

import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.ResizedFrame;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.sample.Part;
import io.framemill.internal.sample.RowShapes;
import io.framemill.internal.settings.ClipSettings;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.spi.Extraction;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last stage of a pass: each frame is resized as it comes, and goes to its rows' encoders. */
final class RowBuffers implements AutoCloseable {
  private final ClipSettings settings;
  private final RowShapes shapes;
  private final MemoryBudget budget;
  private final FrameResizer resizer;
  private final SideTensors sideTensors;
  private final Outbox<Row> outbox;
  private final Set<Extraction<ResizedFrame>> openEncoders = new HashSet<>();

  RowBuffers(
      ClipSettings settings,
      RowShapes shapes,
      MemoryBudget budget,
      FrameResizer resizer,
      SideTensors sideTensors,
      Outbox<Row> outbox) {
    this.settings = settings;
    this.shapes = shapes;
    this.budget = budget;
    this.resizer = resizer;
    this.sideTensors = sideTensors;
    this.outbox = outbox;
  }

  /** Returns a clip's buffers. Extractors come before the rows that wait for them. */
  List<FrameAssembler.Buffer> of(PlannedClip clip, Extractors ofSource, Extractors ofStored)
      throws VideoException {
    List<FrameAssembler.Buffer> buffers = new ArrayList<>();
    Extractors.Work ofClip = ofSource.on(clip);
    if (!ofSource.isEmpty()) {
      buffers.add(ofClip);
    }
    for (int view = 0; view < clip.resize().views().size(); view++) {
      Extractors.Work ofView = ofStored.on(clip);
      if (!ofStored.isEmpty()) {
        buffers.add(new InView(ofView, resizer, clip.resize(), view));
      }
      for (Part part : shapes.parts(clip.clip(), clip.whole().inView(view))) {
        buffers.add(new RowBuffer(clip, part, List.of(ofClip, ofView)));
      }
    }
    return buffers;
  }

  @Override
  public void close() {
    openEncoders.forEach(Extraction::close);
  }

  private final class RowBuffer implements FrameAssembler.Buffer {
    private final PlannedClip clip;
    private final RowHeader header;
    private final Optional<SampleRange> sound;
    private final List<Extractors.Work> extractions;
    private @Nullable Extraction<ResizedFrame> encoder;

    RowBuffer(PlannedClip clip, Part part, List<Extractors.Work> extractions) {
      this.clip = clip;
      header = part.header();
      sound = part.sound();
      this.extractions = extractions;
    }

    @Override
    public int[] frames() {
      return header.frameIndices();
    }

    @Override
    public long bytes() {
      return settings.encoding().workingBytes(header);
    }

    @Override
    public void put(int slot, SourceFrame frame) throws VideoException, IOException {
      if (encoder == null) {
        encoder = settings.encoding().begin(header, settings.quality());
        openEncoders.add(encoder);
        budget.addRows(bytes());
      }
      encoder.add(slot, resizer.view(frame, clip.resize(), header.position().view()));
    }

    @Override
    public void finish() throws VideoException, IOException {
      Value frames;
      try (Extraction<ResizedFrame> full = requireNonNull(encoder)) {
        openEncoders.remove(full);
        encoder = null;
        frames = FrameEncoding.framesOf(full);
      }
      budget.addRows(-bytes());
      // Masks and sound are read only now, since a long clip's would not fit in memory.
      Row row =
          settings
              .withSoundInPlace(new Row(header, frames, sideTensors.of(clip, header, sound)))
              .withValuesOfClip(clip.valuesOf(header));
      outbox.add(row.bytes(), extractions, row::withValuesOfClip);
    }
  }
}
