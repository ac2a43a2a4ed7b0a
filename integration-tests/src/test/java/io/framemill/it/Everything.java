package io.framemill.it;

import com.google.auto.service.AutoService;
import io.framemill.spi.Arguments;
import io.framemill.spi.ClipInfo;
import io.framemill.spi.Extraction;
import io.framemill.spi.Extractor;
import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.Field;
import io.framemill.spi.Measure;
import io.framemill.spi.Parameter;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** An extractor of each type of value, which all follow the first byte of each frame. */
@AutoService(ExtractorFactory.class)
public final class Everything implements ExtractorFactory {

  private static final Parameter<String> NAME =
      Parameter.of("name", "a word", word -> word, "Starts each field's name.")
          .withDefault("first");
  private static final Parameter<String> FRAMES =
      Parameter.choice("frames", List.of("source", "stored"), "What it sees.")
          .withDefault("source");

  @Override
  public String name() {
    return "everything";
  }

  @Override
  public String summary() {
    return "Gives a value of each type.";
  }

  @Override
  public List<Parameter<?>> parameters() {
    return List.of(NAME, FRAMES);
  }

  @Override
  public Extractor<?> extractor(Arguments arguments) {
    return new FirstBytes(
        arguments.get(NAME),
        arguments.get(FRAMES).equals("source")
            ? Extractor.Needs.SOURCE_FRAMES
            : Extractor.Needs.STORED_FRAMES);
  }

  private record FirstBytes(String name, Needs needs) implements Extractor<Integer> {
    private List<Value> valuesOf(byte[] bytes) {
      List<Double> numbers =
          IntStream.range(0, bytes.length).mapToObj(at -> (double) (bytes[at] & 0xff)).toList();
      return List.of(
          new Value.Scalar(name, numbers.get(0)),
          new Value.Numbers(name + "_all", numbers),
          new Value.Text(name + "_text", numbers.toString()),
          new Value.Texts(name + "_texts", List.of("a", "é")),
          new Tensor(name + "_tensor", "uint8", "T", List.of(bytes.length), bytes),
          new Value.File(name + "_file", "bin", bytes),
          new Value.Files(name + "_files", "bin", List.of(bytes, bytes)));
    }

    @Override
    public List<Field> fields() {
      return valuesOf(new byte[1]).stream().map(Field::of).toList();
    }

    @Override
    public Measure.Preview<Integer> preview() {
      return frame -> frame.rgb().get(0, 0, 0);
    }

    @Override
    public void open() {
      System.err.println("opened " + name);
    }

    @Override
    public Extraction<Integer> begin(ClipInfo clip) {
      byte[] bytes = new byte[clip.frameIndices().length];
      return new Extraction<>() {
        @Override
        public void add(int slot, Integer preview) {
          bytes[slot] = preview.byteValue();
        }

        @Override
        public CompletionStage<List<Value>> finish() {
          return CompletableFuture.supplyAsync(() -> valuesOf(bytes));
        }
      };
    }

    @Override
    public void close() {
      System.err.println("closed " + name);
    }
  }
}
