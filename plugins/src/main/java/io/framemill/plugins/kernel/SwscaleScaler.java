package io.framemill.plugins.kernel;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_RGB;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.NativeFrame;
import io.framemill.plugins.picture.Orientation;
import io.framemill.plugins.picture.Picture;
import io.framemill.plugins.picture.Swscale;
import io.framemill.spi.Frame;
import io.framemill.spi.Pixels;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.YuvScaler;
import java.util.Optional;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Scales a frame's picture as the codec put it out, into RGB or into YUV. */
final class SwscaleScaler implements YuvScaler {
  private final Size target;
  private final Swscale toRgb;
  private final YuvViews toYuv;
  private final Canvas scaled = new Canvas();
  private final Canvas turned = new Canvas();

  /** Takes the {@code SWS_} flags of the filter. */
  SwscaleScaler(int flags, Size target) {
    this.target = target;
    toRgb = new Swscale(flags);
    toYuv = new YuvViews(flags, target);
  }

  @Override
  public Pixels scale(Frame frame) throws VideoException {
    if (frame instanceof NativeFrame decoded) {
      return scale(decoded.picture(), decoded.orientation());
    }
    Optional<RawPicture> own = frame.raw();
    RawPicture raw =
        own.isPresent()
            ? own.get()
            : new RawPicture("rgb24", frame.size(), AVCOL_SPC_RGB, true, 1, frame.rgb().toBytes());
    try (Picture picture = Picture.of(raw)) {
      return scale(picture.frame(), Orientation.ofExif(raw.orientation()));
    }
  }

  private Pixels scale(AVFrame picture, Orientation orientation) throws VideoException {
    return orientation.apply(toRgb.convert(picture, scaled.at(orientation.apply(target))), turned);
  }

  @Override
  public Optional<RawPicture> yuv(Frame frame, Resize.Corner corner, Size size)
      throws VideoException {
    // The orientation comes first, since asking for the picture may tone-map it.
    if (frame instanceof NativeFrame decoded) {
      return decoded.orientation() == Orientation.UPRIGHT
          ? toYuv.view(decoded.picture(), corner, size)
          : Optional.empty();
    }
    Optional<RawPicture> upright =
        frame.raw().filter(raw -> Orientation.ofExif(raw.orientation()) == Orientation.UPRIGHT);
    if (upright.isEmpty()) {
      return Optional.empty();
    }
    try (Picture picture = Picture.of(upright.get())) {
      return toYuv.view(picture.frame(), corner, size);
    }
  }

  @Override
  public void close() {
    toRgb.close();
    toYuv.close();
    scaled.close();
    turned.close();
  }
}
