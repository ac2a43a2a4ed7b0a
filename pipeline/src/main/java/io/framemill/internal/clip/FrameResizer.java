package io.framemill.internal.clip;

import io.framemill.internal.tensor.TensorWriter;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scales frames and writes their views into tensors. Clips with equal resizes share a scaling. */
final class FrameResizer implements AutoCloseable {
  private static final int MAX_SCALERS = 8;

  private static final class Scaled {
    private final Kernel.Scaler scaler;
    private int frame = -1;
    private @Nullable Pixels pixels;

    Scaled(Kernel.Scaler scaler) {
      this.scaler = scaler;
    }
  }

  private final ResolvedRecipe recipe;
  private final Map<Resize, Scaled> scalers = new HashMap<>();
  private final Map<Size, TensorWriter> writers = new HashMap<>();

  FrameResizer(ResolvedRecipe recipe) {
    this.recipe = recipe;
  }

  /** Writes one view of a frame into one slot of a tensor. */
  void write(int index, Frame frame, Resize resize, int view, byte[] tensor, int slot)
      throws VideoException {
    recipe
        .resizer()
        .onFrame(
            it -> {
              Pixels pixels = scale(index, frame, resize);
              writers
                  .computeIfAbsent(resize.output(), size -> new TensorWriter(recipe.tensor(), size))
                  .write(pixels, resize.views().get(view), tensor, slot);
            });
  }

  private Pixels scale(int index, Frame frame, Resize resize) throws VideoException {
    if (!scalers.containsKey(resize) && scalers.size() == MAX_SCALERS) {
      close();
    }
    Scaled scaled =
        scalers.computeIfAbsent(resize, unknown -> new Scaled(resize.kernel().open(resize)));
    if (scaled.pixels == null || scaled.frame != index) {
      scaled.pixels = scaled.scaler.scale(frame);
      scaled.frame = index;
      if (!scaled.pixels.size().equals(resize.scaled())) {
        throw recipe
            .resizer()
            .blame("scaled a frame to " + scaled.pixels.size() + ", not " + resize.scaled());
      }
    }
    return scaled.pixels;
  }

  /** Drops the scaled pictures, which may be views of frames that are gone. */
  void forget() {
    scalers.values().forEach(scaled -> scaled.pixels = null);
  }

  @Override
  public void close() {
    scalers.values().forEach(scaled -> scaled.scaler.close());
    scalers.clear();
    writers.clear();
  }
}
