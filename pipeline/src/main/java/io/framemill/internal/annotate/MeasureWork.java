package io.framemill.internal.annotate;

import io.framemill.internal.Services;
import io.framemill.internal.encoding.FrameEncoding;
import io.framemill.internal.encoding.Mp4Encoding;
import io.framemill.internal.isolate.Deadline;
import io.framemill.internal.pass.Extractors;
import io.framemill.internal.pass.SourceFrame;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.internal.row.Row;
import io.framemill.internal.row.RowHeader;
import io.framemill.internal.settings.Curation;
import io.framemill.internal.tensor.SampleRange;
import io.framemill.internal.video.CoreUse;
import io.framemill.spi.Extractor;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Source;
import io.framemill.spi.Spec;
import io.framemill.spi.Value;
import io.framemill.spi.VideoException;
import io.framemill.spi.Waveform;
import io.framemill.spi.internal.SoundConverter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An extractor's work on a stored view, whose frames and sound stand in for its source's. */
final class MeasureWork implements ViewWork {
  private static final class Loaded {
    static final SoundConverter CONVERTER = Services.first(SoundConverter.class);
  }

  private final RowHeader view;
  private final Extractors.Work work;

  /** That of the stored sound, if the extractor listens. */
  private final Optional<SoundFormat> stored;

  private final List<Waveform> stretches = new ArrayList<>();

  private MeasureWork(RowHeader view, Extractors extractor, Optional<SoundFormat> stored) {
    this.view = view;
    this.stored = stored;
    work = extractor.on(view, this::play);
  }

  static Source source(AnnotateJob job, Spec spec, Deadline deadline)
      throws VideoException, IOException {
    PluginInstance<Extractor<?>> built = Curation.build(job.catalog(), spec);
    Extractors extractor =
        new Extractors(
            new Extractors.Host(job.catalog(), deadline, () -> CoreUse.ALONE), List.of(built));
    return new Source() {
      @Override
      public ViewWork begin(RowHeader view) {
        return new MeasureWork(
            view,
            extractor,
            job.storedSound().filter(any -> built.instance() instanceof SoundExtractor));
      }

      @Override
      public void close() {
        extractor.close();
      }
    };
  }

  @Override
  public void take(Row part) throws VideoException, IOException {
    if (stored.isPresent()) {
      FrameEncoding.of(part.header()).readSound(part, stored.get(), stretches::add);
    }
  }

  private void play(SoundFormat wanted, SampleRange.Receiver listener)
      throws VideoException, IOException {
    SoundFormat format = stored.orElseThrow();
    int length = stretches.stream().mapToInt(Waveform::length).sum();
    // A video without sound has stored none, and gives silence.
    Waveform whole =
        Waveform.silence(
            format.channels(),
            length > 0
                ? length
                : (int) Math.ceil(view.frames() / Mp4Encoding.fps(view) * format.rate()));
    int at = 0;
    for (Waveform stretch : stretches) {
      for (int channel = 0; channel < stretch.channels(); channel++) {
        System.arraycopy(
            stretch.samples()[channel], 0, whole.samples()[channel], at, stretch.length());
      }
      at += stretch.length();
    }
    stretches.clear();
    new SampleRange(wanted, 0, Math.max(1, (long) whole.length() * wanted.rate() / format.rate()))
        .read(Loaded.CONVERTER.of(whole, format.rate()), listener);
  }

  @Override
  public boolean wants(int slot) throws VideoException, IOException {
    return work.wants(slot);
  }

  @Override
  public void show(int slot, SourceFrame frame) throws VideoException, IOException {
    work.put(slot, frame);
  }

  @Override
  public void finish() throws VideoException, IOException {
    work.finish();
  }

  @Override
  public void flush() throws VideoException, IOException {
    work.flush();
  }

  @Override
  public boolean isAnswered() {
    return work.isAnswered();
  }

  @Override
  public Duration patience() {
    return Duration.ofMinutes(3);
  }

  @Override
  public List<Value> values() throws VideoException, IOException {
    return work.values();
  }

  @Override
  public void abandon() {
    work.abandon();
  }
}
