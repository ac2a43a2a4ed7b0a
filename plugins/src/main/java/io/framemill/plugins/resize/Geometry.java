package io.framemill.plugins.resize;

import io.framemill.plugins.kernel.Kernels;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** Sizes and crops, as pure arithmetic. */
public final class Geometry {
  static final Parameter<Kernel> KERNEL =
      Kernels.parameter(
              "How to scale; auto is opencv-area to shrink and opencv-bicubic to enlarge. With MP4"
                  + " output, the default in --resize is swscale-bicubic.")
          .withDefault("auto");
  public static final Parameter<Integer> HEIGHT =
      Parameter.integer("height", 1, "The height of the output.");
  public static final Parameter<Integer> WIDTH =
      Parameter.integer("width", 1, "The width of the output.");

  public static final Parameter<Integer> RESIZED_HEIGHT =
      Parameter.integer("resized_height", 1, "A height to round, in place of the budget.")
          .optional();
  public static final Parameter<Integer> RESIZED_WIDTH =
      Parameter.integer("resized_width", 1, "The width that goes with resized_height.").optional();

  private static final int MAX_SIDE_RATIO = 200;

  private Geometry() {}

  /** Reads {@code HEIGHTxWIDTH}, for a parameter. */
  public static Size parseSize(String text) {
    String[] sides = text.strip().split("[xX]", -1);
    if (sides.length != 2) {
      throw new IllegalArgumentException();
    }
    return new Size(Integer.parseInt(sides[0]), Integer.parseInt(sides[1]));
  }

  /** Returns the size that {@code resized_height} and {@code resized_width} give, if they do. */
  public static Optional<Size> resized(Arguments arguments) {
    if (arguments.find(RESIZED_HEIGHT).isPresent() != arguments.find(RESIZED_WIDTH).isPresent()) {
      throw new IllegalArgumentException("give both resized_height and resized_width, or neither");
    }
    return arguments
        .find(RESIZED_HEIGHT)
        .map(height -> new Size(height, arguments.get(RESIZED_WIDTH)));
  }

  /** Returns the size whose short side is as given, and whose long side is truncated. */
  public static Size withShortSide(Size source, long side) throws VideoException {
    return source.width() < source.height()
        ? Limits.checkSize((long) ((double) (side * source.height()) / source.width()), side)
        : Limits.checkSize(side, (long) ((double) (side * source.width()) / source.height()));
  }

  /** Scales, then takes the middle; where the output is larger, that pads. */
  public static Resize centred(Kernel kernel, Size scaled, Size output) {
    int top = (int) Math.rint((scaled.height() - output.height()) / 2.0);
    int left = (int) Math.rint((scaled.width() - output.width()) / 2.0);
    return new Resize(kernel, scaled, output, List.of(new Resize.Corner(top, left)));
  }

  /** Scales until the output is filled, then crops the middle. */
  public static Resize cover(Kernel kernel, Size source, Size output) throws VideoException {
    return centred(kernel, keepingShape(source, output, Math::max), output);
  }

  /** Scales until the frame fits the output, then pads it with black. */
  public static Resize contain(Kernel kernel, Size source, Size output) throws VideoException {
    return centred(kernel, keepingShape(source, output, Math::min), output);
  }

  private static Size keepingShape(Size source, Size output, DoubleBinaryOperator choose)
      throws VideoException {
    double scale =
        choose.applyAsDouble(
            (double) output.height() / source.height(), (double) output.width() / source.width());
    return Limits.checkSize(
        (long) Math.rint(source.height() * scale), (long) Math.rint(source.width() * scale));
  }

  /** Returns the nearest size whose sides are multiples of a factor and whose area is in bounds. */
  public static Size smart(Size source, int factor, double minPixels, double maxPixels)
      throws VideoException {
    checkSideRatio(source);
    double height = source.height();
    double width = source.width();
    DoubleUnaryOperator steps = side -> Math.max(1, Math.rint(side / factor));
    double area = steps.applyAsDouble(height) * factor * steps.applyAsDouble(width) * factor;
    if (area > maxPixels) {
      double shrink = Math.sqrt(height * width / maxPixels);
      steps = side -> Math.floor(side / shrink / factor);
    } else if (area < minPixels) {
      double grow = Math.sqrt(minPixels / (height * width));
      steps = side -> Math.ceil(side * grow / factor);
    }
    return inSteps(source, factor, steps);
  }

  /**
   * Returns the size whose sides are so many steps of a factor as a rule gives for the source's.
   */
  public static Size inSteps(Size source, int factor, DoubleUnaryOperator steps)
      throws VideoException {
    return Limits.checkSize(
        (long) (steps.applyAsDouble(source.height()) * factor),
        (long) (steps.applyAsDouble(source.width()) * factor));
  }

  /** Refuses a frame that is too narrow for the models that cut it into patches. */
  public static void checkSideRatio(Size source) throws VideoException {
    long shorter = Math.min(source.height(), source.width());
    if (Math.max(source.height(), source.width()) > MAX_SIDE_RATIO * shorter) {
      throw new VideoException(
          Reason.BAD_GEOMETRY,
          "one side of "
              + source
              + " is over "
              + MAX_SIDE_RATIO
              + " times the other; crop it, or choose another resize");
    }
  }
}
