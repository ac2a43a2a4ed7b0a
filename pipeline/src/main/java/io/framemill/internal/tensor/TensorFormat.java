package io.framemill.internal.tensor;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.stream.Collectors.joining;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.plugin.PluginInstance;
import io.framemill.spi.Arguments;
import io.framemill.spi.Parameter;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Function;

/**
 * What {@code --tensor} says.
 *
 * @param mean for each channel; empty if values stay in 0 to 255
 * @param std for each channel; empty exactly if {@code mean} is
 */
public record TensorFormat(Dtype dtype, Layout layout, List<Double> mean, List<Double> std)
    implements Serializable {
  private static final Parameter<Dtype> DTYPE =
      Parameter.choice("dtype", List.of(Dtype.values()), "").withDefault("uint8");
  private static final Parameter<Layout> LAYOUT =
      Parameter.choice("layout", List.of(Layout.values()), "").withDefault("THWC");
  private static final Parameter<List<Double>> MEAN =
      Parameter.of(
              "mean",
              "one number, or three with commas",
              text -> perChannel(text, value -> true),
              "")
          .withDefault("");
  private static final Parameter<List<Double>> STD =
      Parameter.of(
              "std",
              "one number above 0, or three with commas",
              text -> perChannel(text, value -> value > 0),
              "")
          .withDefault("");

  /** Returns the format of {@code uint8} values in some layout. */
  public static TensorFormat bytes(Layout layout) {
    return new TensorFormat(Dtype.UINT8, layout, List.of(), List.of());
  }

  /** Reads the keys of {@code --tensor}. An empty {@code mean} or {@code std} undoes a recipe's. */
  public static TensorFormat of(Map<String, String> values) {
    Arguments arguments =
        PluginInstance.check("--tensor", List.of(DTYPE, LAYOUT, MEAN, STD), values);
    List<Double> mean = arguments.get(MEAN);
    List<Double> std = arguments.get(STD);
    if (mean.isEmpty() && std.isEmpty()) {
      return new TensorFormat(arguments.get(DTYPE), arguments.get(LAYOUT), mean, std);
    }
    if (arguments.get(DTYPE) == Dtype.UINT8) {
      throw new UsageException(
          "--tensor: mean and std need dtype=float16 or float32; to drop a recipe's, write 'mean="
              + " std='");
    }
    return new TensorFormat(
        arguments.get(DTYPE),
        arguments.get(LAYOUT),
        mean.isEmpty() ? List.of(0d, 0d, 0d) : mean,
        std.isEmpty() ? List.of(1d, 1d, 1d) : std);
  }

  private static List<Double> perChannel(String text, DoublePredicate valid) {
    if (text.isEmpty()) {
      return List.of();
    }
    List<Double> values = Arrays.stream(text.split(",", -1)).map(Double::valueOf).toList();
    if ((values.size() != 1 && values.size() != 3)
        || !values.stream().allMatch(value -> Double.isFinite(value) && valid.test(value))) {
      throw new IllegalArgumentException();
    }
    return values.size() == 3 ? values : Collections.nCopies(3, values.get(0));
  }

  public boolean normalises() {
    return !mean.isEmpty();
  }

  public int frameBytes(Size size) {
    return Math.toIntExact(3 * size.area() * dtype.bytes());
  }

  /** Returns one frame of a tensor as 8-bit RGB, with any normalisation undone. */
  public RgbImage picture(byte[] tensor, int frame, Size size) {
    ByteBuffer values =
        ByteBuffer.wrap(tensor)
            .slice(frame * frameBytes(size), frameBytes(size))
            .order(LITTLE_ENDIAN);
    if (dtype == Dtype.UINT8 && layout == Layout.THWC) {
      return new RgbImage(size, values, 3 * size.width());
    }
    byte[] rgb = new byte[(int) (3 * size.area())];
    int area = (int) size.area();
    for (int channel = 0; channel < 3; channel++) {
      for (int pixel = 0; pixel < area; pixel++) {
        rgb[3 * pixel + channel] = level(values, layout.index(size, 0, pixel, channel), channel);
      }
    }
    return RgbImage.packed(size, rgb);
  }

  private byte level(ByteBuffer values, int at, int channel) {
    if (dtype == Dtype.UINT8) {
      return values.get(at);
    }
    double value =
        dtype == Dtype.FLOAT16 ? Float16.toFloat(values.getShort(2 * at)) : values.getFloat(4 * at);
    return TensorWriter.toByte(
        (float) (normalises() ? (value * std.get(channel) + mean.get(channel)) * 255 : value));
  }

  /** Returns the words that {@link #of} reads. */
  @Override
  public String toString() {
    Function<List<Double>, String> numbers =
        values -> values.stream().map(Words::number).collect(joining(","));
    return "dtype="
        + dtype
        + " layout="
        + layout
        + (normalises() ? " mean=" + numbers.apply(mean) + " std=" + numbers.apply(std) : "");
  }
}
