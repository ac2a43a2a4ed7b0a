package io.framemill.internal.pass;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Measure;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Plugins that tell what a pass did with them. */
public final class Spies {
  static final AtomicInteger RESIZED = new AtomicInteger();
  static final List<String> EVENTS = new CopyOnWriteArrayList<>();

  private Spies() {}

  /** Counts the frames that it scales. */
  @AutoService(ResizerFactory.class)
  public static final class Counting implements ResizerFactory, Kernel {
    @Override
    public String name() {
      return "counting";
    }

    @Override
    public String summary() {
      return "Counts.";
    }

    @Override
    public Resizer create(Arguments arguments) {
      return (video, clip) -> Resize.to(this, new Size(1, 1));
    }

    @Override
    public Scaler open(Size size) {
      return frame -> {
        RESIZED.incrementAndGet();
        return RgbImage.packed(size, new byte[] {(byte) frame.rgb().get(0, 0, 0), 0, 0});
      };
    }
  }

  /** Gives a clip's first frame as the number {@code start}, and only once it is flushed. */
  @AutoService(ExtractorFactory.class)
  public static final class Batching implements ExtractorFactory {
    private static final Parameter<String> ANSWER =
        Parameter.choice(
                "answer", List.of("right", "io", "bug", "other", "never"), "What it answers.")
            .withDefault("right");

    @Override
    public String name() {
      return "start";
    }

    @Override
    public String summary() {
      return "Answers in batches.";
    }

    @Override
    public List<Parameter<?>> parameters() {
      return List.of(ANSWER);
    }

    @Override
    public Extractor<?> extractor(Arguments arguments) {
      return new Batch(arguments.get(ANSWER), new ArrayList<>());
    }
  }

  private record Batch(String kind, List<Runnable> waiting) implements Extractor<Size> {
    @Override
    public List<Field> fields() {
      return List.of(new Field("start", Field.Type.NUMBER));
    }

    @Override
    public Needs needs() {
      return Needs.SOURCE_FRAMES;
    }

    @Override
    public Measure.Preview<Size> preview() {
      return Frame::size;
    }

    @Override
    public void open() {
      EVENTS.add("open");
    }

    @Override
    public Extraction<Size> begin(ClipInfo clip) {
      return new Extraction<>() {
        @Override
        public void add(int slot, Size preview) {}

        @Override
        public CompletionStage<List<Value>> finish() {
          CompletableFuture<List<Value>> answer = new CompletableFuture<>();
          waiting.add(
              () -> {
                switch (kind) {
                  case "right" ->
                      answer.complete(List.of(new Value.Scalar("start", clip.frameIndices()[0])));
                  case "other" -> answer.complete(List.of(new Value.Text("start", "soon")));
                  case "io" -> answer.completeExceptionally(new IOException("the server is away"));
                  case "bug" -> answer.completeExceptionally(new IllegalStateException("a bug"));
                  default -> {}
                }
              });
          return answer;
        }
      };
    }

    @Override
    public void flush() {
      EVENTS.add("batch of " + waiting.size());
      Collections.reverse(waiting);
      waiting.forEach(Runnable::run);
      waiting.clear();
    }

    @Override
    public void close() {
      EVENTS.add("close");
    }
  }
}
