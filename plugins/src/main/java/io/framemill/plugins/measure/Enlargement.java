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
import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.Value;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The {@code enlargement} measure. */
@AutoService(ExtractorFactory.class)
public final class Enlargement extends BuiltIn implements ExtractorFactory, Extractor<Frame> {
  public Enlargement() {
    super(
        "enlargement", "The factor by which the resize scales the clip; above 1, it is blown up.");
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
  public Needs needs() {
    return Needs.PLAN;
  }

  @Override
  public Measure.Preview<Frame> preview() {
    return frame -> frame;
  }

  @Override
  public Extraction<Frame> begin(ClipInfo clip) {
    return new Extraction<>() {
      @Override
      public void add(int slot, Frame none) {}

      @Override
      public CompletionStage<List<Value>> finish() {
        return completedFuture(List.of(new Value.Scalar(name(), clip.enlargement().orElseThrow())));
      }
    };
  }
}
