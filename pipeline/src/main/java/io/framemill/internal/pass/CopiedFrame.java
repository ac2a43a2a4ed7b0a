package io.framemill.internal.pass;

import io.framemill.spi.Frame;
import io.framemill.spi.RawPicture;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A decoded frame on the heap, fit to travel between steps. */
public record CopiedFrame(Size size, byte[] pixels, @Nullable RawPicture picture)
    implements Frame, Serializable {
  /** Copies a frame; with its raw picture too, if the kernel will want that. */
  public static CopiedFrame of(Frame frame, boolean withRaw) throws VideoException {
    return new CopiedFrame(
        frame.size(), frame.rgb().toBytes(), withRaw ? frame.raw().orElse(null) : null);
  }

  @Override
  public RgbImage rgb() {
    return RgbImage.packed(size, pixels);
  }

  @Override
  public Optional<RawPicture> raw() {
    return Optional.ofNullable(picture);
  }
}
