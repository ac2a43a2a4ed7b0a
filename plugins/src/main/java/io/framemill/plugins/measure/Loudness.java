package io.framemill.plugins.measure;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.SoundExtractor;
import io.framemill.spi.SoundFormat;
import io.framemill.spi.Value;
import io.framemill.spi.Waveform;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The {@code loudness} measure. */
@AutoService(ExtractorFactory.class)
public final class Loudness extends BuiltIn implements ExtractorFactory, SoundExtractor {
  private static final double SILENCE = -100;

  /** This rate has all that can be heard. */
  private static final SoundFormat MONO = new SoundFormat(48_000, 1);

  public Loudness() {
    super(
        "loudness",
        "The RMS of the mono sound in decibels, from -100 for silence or no sound to 0.");
  }

  @Override
  public Extractor<?> extractor(Arguments arguments) {
    return this;
  }

  @Override
  public List<Field> fields() {
    return List.of(new Field(name(), Field.Type.NUMBER));
  }

  @Override
  public SoundFormat format() {
    return MONO;
  }

  @Override
  public Extraction<Waveform> begin(ClipInfo clip) {
    return new Extraction<>() {
      private double energy;
      private long samples;

      @Override
      public void add(int slot, Waveform stretch) {
        for (double sample : stretch.samples()[0]) {
          energy += sample * sample;
        }
        samples += stretch.length();
      }

      @Override
      public CompletionStage<List<Value>> finish() {
        double decibels = 10 * Math.log10(energy / Math.max(1, samples));
        return completedFuture(List.of(new Value.Scalar(name(), Math.max(SILENCE, decibels))));
      }
    };
  }
}
