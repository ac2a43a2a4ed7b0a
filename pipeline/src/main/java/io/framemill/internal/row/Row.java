package io.framemill.internal.row;

import io.framemill.spi.Field;
import io.framemill.spi.Tensor;
import io.framemill.spi.Value;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One view of one clip, or one part of that.
 *
 * @param frames a tensor, a file for each frame, or one file; null if it was read without them
 * @param values all else that it holds, such as numbers and other tensors
 */
public record Row(RowHeader header, @Nullable Value frames, List<Value> values)
    implements Serializable {
  private static final Set<Field.Type> BULKY =
      Set.of(Field.Type.TENSOR, Field.Type.FILE, Field.Type.FILES);

  /** Returns the same frames, with other words about their video. */
  public Row with(VideoMetadata video) {
    return new Row(header.with(video), frames, values);
  }

  /** Adds values of its whole clip. Tensors stand on part 0 alone, since readers join a view's. */
  public Row withValuesOfClip(List<Value> more) {
    Stream<Value> own =
        more.stream().filter(value -> header.position().part() == 0 || !(value instanceof Tensor));
    return new Row(header, frames, Stream.concat(values.stream(), own).toList());
  }

  /** Returns this row without its frames, tensors and files. */
  public Row light() {
    return new Row(
        header, null, values.stream().filter(value -> !BULKY.contains(value.type())).toList());
  }

  /** Returns the bytes of its frames if those are a tensor, and else none. */
  public byte[] pixels() {
    return frames instanceof Tensor tensor ? tensor.data() : new byte[0];
  }

  /** Returns the files that hold its frames, if any do. */
  public List<byte[]> files() {
    return frames == null || frames instanceof Tensor ? List.of() : contentOf(frames);
  }

  public List<Tensor> tensors() {
    return values.stream().filter(Tensor.class::isInstance).map(Tensor.class::cast).toList();
  }

  public Optional<Tensor> tensor(String name) {
    return tensors().stream().filter(tensor -> tensor.name().equals(name)).findFirst();
  }

  public SortedMap<String, Double> numbers() {
    return numbersOf(values);
  }

  public static SortedMap<String, Double> numbersOf(List<Value> values) {
    SortedMap<String, Double> numbers = new TreeMap<>();
    for (Value value : values) {
      if (value instanceof Value.Scalar number) {
        numbers.put(number.name(), number.number());
      }
    }
    return numbers;
  }

  /** Returns the bytes of a tensor or of files; none for a value of another type. */
  public static List<byte[]> contentOf(Value value) {
    return switch (value.type()) {
      case TENSOR -> List.of(((Tensor) value).data());
      case FILE -> List.of(((Value.File) value).bytes());
      case FILES -> ((Value.Files) value).files();
      case NUMBER, NUMBERS, TEXT, TEXTS -> List.of();
    };
  }

  /** Returns about how much room it takes. */
  public long bytes() {
    return Stream.concat(Stream.ofNullable(frames), values.stream()).mapToLong(Row::bytesOf).sum()
        + header.video().manifestBytes()
        + 24L * header.frames()
        + 512;
  }

  private static long bytesOf(Value value) {
    return switch (value.type()) {
      case NUMBER -> Double.BYTES;
      case NUMBERS -> (long) Double.BYTES * ((Value.Numbers) value).numbers().size();
      case TEXT -> ((Value.Text) value).text().length();
      case TEXTS -> ((Value.Texts) value).texts().stream().mapToLong(String::length).sum();
      case TENSOR, FILE, FILES -> contentOf(value).stream().mapToLong(bytes -> bytes.length).sum();
    };
  }
}
