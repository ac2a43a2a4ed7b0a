package io.framemill.plugins.vjepa;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.plugins.resize.Geometry;
import io.framemill.plugins.resize.SizedResizer;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import java.util.List;
import java.util.stream.IntStream;

/** The {@code vjepa2} resize. */
@AutoService(ResizerFactory.class)
public final class VjepaResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> CROP =
      Parameter.integer("crop", 0, "The side of the square; 0 keeps the source size.")
          .withDefault("224");
  private static final Parameter<Integer> VIEWS =
      Parameter.integer("views", 1, "Squares along the long side; each is a row.").withDefault("1");
  private static final int MAX_VIEWS = 1000;

  public VjepaResizer() {
    super("vjepa2", "Scales the short side, then cuts one square or several.", CROP, VIEWS);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int crop = arguments.get(CROP);
    int views = arguments.get(VIEWS);
    Kernel kernel = OpenCvKernel.BILINEAR;
    if (views > MAX_VIEWS || (crop == 0 && views > 1)) {
      throw new IllegalArgumentException(
          "views above 1 need a crop above 0, and may be " + MAX_VIEWS + " at most");
    }
    if (crop == 0) {
      return (video, clip) -> Resize.to(kernel, video.size());
    }
    Size square = new Size(crop, crop);
    if (views == 1) {
      return new SizedResizer(
          crop,
          crop,
          (video, clip) ->
              Geometry.centred(
                  kernel, Geometry.withShortSide(video.size(), crop * 256L / 224), square));
    }
    return new SizedResizer(
        crop,
        crop,
        (video, clip) -> {
          Size scaled = Geometry.withShortSide(video.size(), crop);
          int down = (scaled.height() - crop) / (views - 1);
          int across = (scaled.width() - crop) / (views - 1);
          List<Resize.Corner> corners =
              IntStream.range(0, views)
                  .mapToObj(view -> new Resize.Corner(view * down, view * across))
                  .toList();
          return new Resize(kernel, scaled, square, corners);
        });
  }
}
