package io.framemill.internal.pass;

import io.framemill.internal.encoding.ResizedFrame;
import io.framemill.internal.settings.ResolvedRecipe;
import io.framemill.internal.tensor.TensorWriter;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.YuvScaler;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Scales frames and writes their views into tensors. Clips with equal resizes share a scaling. */
final class FrameResizer implements AutoCloseable {
  private static final int MAX_SCALERS = 8;

  private static final class Scaled {
    private final Kernel.Scaler scaler;
    private @Nullable SourceFrame frame;
    private @Nullable Pixels pixels;
    private final Map<Integer, Optional<RawPicture>> yuvByView = new HashMap<>();

    Scaled(Kernel.Scaler scaler) {
      this.scaler = scaler;
    }
  }

  private final ResolvedRecipe recipe;
  private final Map<Resize, Scaled> scalers = new HashMap<>();
  private final Map<Size, TensorWriter> writers = new HashMap<>();
  private byte[] oneFrame = {};

  FrameResizer(ResolvedRecipe recipe) {
    this.recipe = recipe;
  }

  /** Returns a frame in one view. It is scaled only once it is asked for. */
  ResizedFrame view(SourceFrame frame, Resize resize, int view) {
    return new ResizedFrame() {
      @Override
      public void writeTo(byte[] tensor, int slot) throws VideoException, IOException {
        recipe
            .resizer()
            .run(
                it -> {
                  Pixels pixels = scale(frame, resize);
                  writers
                      .computeIfAbsent(
                          resize.output(), size -> new TensorWriter(recipe.tensor(), size))
                      .write(pixels, resize.views().get(view), tensor, slot);
                });
      }

      @Override
      public RgbImage picture() throws VideoException, IOException {
        int bytes = (int) (3 * resize.output().area() * recipe.tensor().dtype().bytes());
        oneFrame = oneFrame.length == bytes ? oneFrame : new byte[bytes];
        writeTo(oneFrame, 0);
        return recipe.tensor().picture(oneFrame, 0, resize.output());
      }

      @Override
      public Optional<RawPicture> yuv() throws VideoException, IOException {
        return recipe.resizer().call(it -> scaleToYuv(frame, resize, view));
      }
    };
  }

  /** Returns a resize's scaler, with what it has made of this frame so far. */
  private Scaled scalerOf(SourceFrame frame, Resize resize) {
    if (!scalers.containsKey(resize) && scalers.size() == MAX_SCALERS) {
      close();
    }
    Scaled scaled =
        scalers.computeIfAbsent(resize, unknown -> new Scaled(resize.kernel().open(resize)));
    if (!frame.equals(scaled.frame)) {
      scaled.frame = frame;
      scaled.pixels = null;
      scaled.yuvByView.clear();
    }
    return scaled;
  }

  private Optional<RawPicture> scaleToYuv(SourceFrame frame, Resize resize, int view)
      throws VideoException {
    Scaled scaled = scalerOf(frame, resize);
    if (scaled.scaler instanceof YuvScaler direct && !scaled.yuvByView.containsKey(view)) {
      scaled.yuvByView.put(
          view, direct.yuv(frame.pixels(), resize.views().get(view), resize.output()));
    }
    return scaled.yuvByView.getOrDefault(view, Optional.empty());
  }

  private Pixels scale(SourceFrame frame, Resize resize) throws VideoException {
    Scaled scaled = scalerOf(frame, resize);
    if (scaled.pixels == null) {
      scaled.pixels = scaled.scaler.scale(frame.pixels());
      if (!scaled.pixels.size().equals(resize.scaled())) {
        throw recipe
            .resizer()
            .blame("scaled a frame to " + scaled.pixels.size() + ", not " + resize.scaled());
      }
    }
    return scaled.pixels;
  }

  @Override
  public void close() {
    scalers.values().forEach(scaled -> scaled.scaler.close());
    scalers.clear();
    writers.clear();
  }
}
