package io.framemill.plugins.mp4;

import com.google.auto.service.AutoService;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Appearance;
import io.framemill.spi.Size;
import io.framemill.spi.internal.Mp4Encoder;
import java.util.Optional;

/** The H.264 encoder that an LGPL build of FFmpeg has. */
@AutoService(Mp4Encoder.class)
public final class OpenH264 implements Mp4Encoder {
  static final int BLOCK = 16;

  // The bounds of H.264's level 5.2, the highest that it writes, in blocks.
  private static final int MAX_BLOCKS = 36_864;
  private static final int MAX_BLOCKS_A_SIDE = 543;

  @Override
  public Optional<String> unmetNeed(Size size) {
    if (size.height() % 2 != 0 || size.width() % 2 != 0) {
      return Optional.of("an even height and width");
    }
    if (Math.min(size.height(), size.width()) < BLOCK) {
      return Optional.of("a height and width of at least " + BLOCK);
    }
    long down = (size.height() - 1L) / BLOCK + 1;
    long across = (size.width() - 1L) / BLOCK + 1;
    return down * across > MAX_BLOCKS || Math.max(down, across) > MAX_BLOCKS_A_SIDE
        ? Optional.of(
            "an area of at most 2304x4096, and no side above " + BLOCK * MAX_BLOCKS_A_SIDE)
        : Optional.empty();
  }

  @Override
  public Writer open(Size size, int frames, double fps, int quantizer) {
    Natives.loadFfmpeg();
    return new ClipWriter(size, () -> new Mp4File(size, frames, fps, quantizer));
  }

  @Override
  public Writer correcting(Appearance.Curve curve, Size scaled, Size size, Writer file) {
    return new CorrectingWriter(curve, scaled, size, file);
  }
}
