package io.framemill.plugins.kernel;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_RGB;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_SMPTE170M;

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
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Scales a frame's picture as the codec put it out, into RGB or into YUV. */
final class SwscaleScaler implements YuvScaler {
  private final int flags;
  private final Size target;
  private final Swscale toRgb;
  private final Map<Size, YuvViews> toYuv = new HashMap<>();
  private final Canvas scaled = new Canvas();
  private final Canvas turned = new Canvas();

  /** Takes the {@code SWS_} flags of the filter. */
  SwscaleScaler(int flags, Size target) {
    this.flags = flags;
    this.target = target;
    toRgb = new Swscale(flags);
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
    if (frame instanceof NativeFrame decoded) {
      return yuv(decoded.picture(), decoded.orientation(), corner, size);
    }
    Optional<RawPicture> raw = frame.raw();
    if (raw.isEmpty()) {
      return Optional.empty();
    }
    try (Picture picture = Picture.of(raw.get())) {
      return yuv(picture.frame(), Orientation.ofExif(raw.get().orientation()), corner, size);
    }
  }

  private Optional<RawPicture> yuv(
      AVFrame picture, Orientation orientation, Resize.Corner corner, Size size)
      throws VideoException {
    Optional<byte[]> view =
        toYuv
            .computeIfAbsent(orientation.apply(target), stored -> new YuvViews(flags, stored))
            .view(picture, orientation.inStored(corner, size, target), orientation.apply(size));
    return view.map(
        planes -> {
          int area = (int) size.area();
          Size chroma = new Size(size.height() / 2, size.width() / 2);
          orientation.apply(planes, 0, size);
          orientation.apply(planes, area, chroma);
          orientation.apply(planes, area + area / 4, chroma);
          return new RawPicture(
              "yuv420p", size, AVCOL_SPC_SMPTE170M, false, Orientation.UPRIGHT.exif(), planes);
        });
  }

  @Override
  public void close() {
    toRgb.close();
    toYuv.values().forEach(YuvViews::close);
    scaled.close();
    turned.close();
  }
}
