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

  @FunctionalInterface
  private interface Use<R> {
    R of(AVFrame picture, Orientation orientation) throws VideoException;
  }

  /** Takes the {@code SWS_} flags of the filter. */
  SwscaleScaler(int flags, Size target) {
    this.target = target;
    toRgb = new Swscale(flags);
    toYuv = new YuvViews(flags, target);
  }

  @Override
  public Pixels scale(Frame frame) throws VideoException {
    return withPicture(
        frame,
        (picture, orientation) ->
            orientation.apply(
                toRgb.convert(picture, scaled.at(orientation.apply(target))), turned));
  }

  @Override
  public Optional<RawPicture> yuv(Frame frame, Resize.Corner corner, Size size)
      throws VideoException {
    return withPicture(
        frame,
        (picture, orientation) ->
            orientation == Orientation.UPRIGHT && YuvViews.takes(picture)
                ? Optional.of(toYuv.view(picture, corner, size))
                : Optional.empty());
  }

  private static <R> R withPicture(Frame frame, Use<R> use) throws VideoException {
    if (frame instanceof NativeFrame decoded) {
      return use.of(decoded.picture(), decoded.orientation());
    }
    Optional<RawPicture> own = frame.raw();
    RawPicture raw =
        own.isPresent()
            ? own.get()
            : new RawPicture("rgb24", frame.size(), AVCOL_SPC_RGB, true, 1, frame.rgb().toBytes());
    try (Picture picture = Picture.of(raw)) {
      return use.of(picture.frame(), Orientation.ofExif(raw.orientation()));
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
