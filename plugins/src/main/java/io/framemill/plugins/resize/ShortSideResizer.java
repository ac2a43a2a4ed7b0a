package io.framemill.plugins.resize;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Parameter;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import java.util.Optional;

/** The {@code short-side} resize. */
@AutoService(ResizerFactory.class)
public final class ShortSideResizer extends BuiltIn implements ResizerFactory {
  private static final Parameter<Integer> SIZE =
      Parameter.integer("size", 1, "The short side after scaling.");
  private static final Parameter<Integer> CROP =
      Parameter.integer("crop", 1, "The side of a square to cut from the middle.").optional();

  public ShortSideResizer() {
    super(
        "short-side",
        "Scales the short side to a size, keeping the shape.",
        SIZE,
        CROP,
        Geometry.KERNEL);
  }

  @Override
  public Resizer create(Arguments arguments) {
    int size = arguments.get(SIZE);
    Optional<Integer> crop = arguments.find(CROP);
    Kernel kernel = arguments.get(Geometry.KERNEL);
    if (crop.orElse(0) > size) {
      throw new IllegalArgumentException("crop must not be larger than size (" + size + ")");
    }
    Optional<Size> square = crop.map(side -> new Size(side, side));
    return new SizedResizer(
        square.stream().toList(),
        (video, clip) -> {
          Size scaled = Geometry.withShortSide(video.size(), size);
          return Geometry.centred(kernel, scaled, square.orElse(scaled));
        });
  }
}
