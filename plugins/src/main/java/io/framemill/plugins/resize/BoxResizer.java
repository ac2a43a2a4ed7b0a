package io.framemill.plugins.resize;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Kernel;
import io.framemill.spi.Limits;
import io.framemill.spi.Resize;
import io.framemill.spi.Resizer;
import io.framemill.spi.ResizerFactory;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;

/** A resize to a given height and width. */
public abstract class BoxResizer extends BuiltIn implements ResizerFactory {
  BoxResizer(String name, String summary) {
    super(name, summary, Geometry.HEIGHT, Geometry.WIDTH, Geometry.KERNEL);
  }

  abstract Resize fit(Kernel kernel, Size source, Size box) throws VideoException;

  @Override
  public final Resizer create(Arguments arguments) {
    Kernel kernel = arguments.get(Geometry.KERNEL);
    int height = arguments.get(Geometry.HEIGHT);
    int width = arguments.get(Geometry.WIDTH);
    return new SizedResizer(
        height, width, (video, clip) -> fit(kernel, video.size(), Limits.checkSize(height, width)));
  }

  /** The {@code fixed} resize. */
  @AutoService(ResizerFactory.class)
  public static final class Fixed extends BoxResizer {
    public Fixed() {
      super("fixed", "Stretches each frame to a size.");
    }

    @Override
    Resize fit(Kernel kernel, Size source, Size box) {
      return Resize.to(kernel, box);
    }
  }

  /** The {@code cover} resize. */
  @AutoService(ResizerFactory.class)
  public static final class Cover extends BoxResizer {
    public Cover() {
      super("cover", "Scales each frame to fill a size, then crops the middle.");
    }

    @Override
    Resize fit(Kernel kernel, Size source, Size box) throws VideoException {
      return Geometry.cover(kernel, source, box);
    }
  }

  /** The {@code contain} resize. */
  @AutoService(ResizerFactory.class)
  public static final class Contain extends BoxResizer {
    public Contain() {
      super("contain", "Scales each frame to fit a size, then pads it with black.");
    }

    @Override
    Resize fit(Kernel kernel, Size source, Size box) throws VideoException {
      return Geometry.contain(kernel, source, box);
    }
  }
}
