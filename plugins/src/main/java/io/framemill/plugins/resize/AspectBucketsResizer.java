package io.framemill.plugins.resize;

import static java.util.Comparator.comparingDouble;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The {@code buckets} resize. */
@AutoService(ResizerFactory.class)
public final class AspectBucketsResizer extends BuiltIn implements ResizerFactory {
  public static final Parameter<List<Size>> SIZES =
      Parameter.of(
          "sizes",
          "HEIGHTxWIDTH, or several with commas",
          text -> Arrays.stream(text.split(",", -1)).map(Geometry::parseSize).toList(),
          "The sizes to choose from, such as 480x832,832x480,624x624.");

  public AspectBucketsResizer() {
    super(
        "buckets",
        "Scales each frame to fill the size of nearest aspect, then crops the middle.",
        SIZES,
        Geometry.KERNEL);
  }

  @Override
  public Resizer create(Arguments arguments) {
    List<Size> sizes = arguments.get(SIZES);
    Kernel kernel = arguments.get(Geometry.KERNEL);
    return new SizedResizer(
        sizes, (video, clip) -> Geometry.cover(kernel, video.size(), nearest(sizes, video.size())));
  }

  /** The nearest aspect loses least to the crop. Between equal ones, the nearest area decides. */
  private static Size nearest(List<Size> sizes, Size source) {
    return Collections.min(
        sizes,
        comparingDouble(
                (Size size) ->
                    ratio(
                        (long) size.width() * source.height(),
                        (long) size.height() * source.width()))
            .thenComparingDouble(size -> ratio(size.area(), source.area())));
  }

  private static double ratio(long one, long other) {
    return (double) Math.max(one, other) / Math.min(one, other);
  }
}
