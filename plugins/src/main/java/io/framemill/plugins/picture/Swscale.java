package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_RGB24;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getCoefficients;
import static org.bytedeco.ffmpeg.global.swscale.sws_getContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;
import static org.bytedeco.ffmpeg.global.swscale.sws_setColorspaceDetails;

import io.framemill.spi.Reason;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/** Converts FFmpeg's pictures to RGB, with each picture's own matrix and range. */
public final class Swscale implements AutoCloseable {
  private static final int UNITY = 1 << 16;

  private record Setup(int format, int height, int width, int matrix, int range, Size target) {}

  private final int flags;
  private final PointerPointer<BytePointer> planes;
  private final IntPointer strides;
  private @Nullable SwsContext context;
  private @Nullable Setup setup;

  /** Creates a converter that scales by the given {@code SWS_} filter. */
  public Swscale(int flags) {
    Natives.loadFfmpeg();
    this.flags = flags;
    planes = new PointerPointer<BytePointer>(4).zero();
    strides = new IntPointer(4).zero();
  }

  /** Converts and scales a picture into an image in native memory. */
  public RgbImage convert(AVFrame picture, RgbImage target) throws VideoException {
    SwsContext scaler = contextFor(picture, picture.width(), target.size());
    planes.put(0, Canvas.pointer(target));
    strides.put(0, target.stride());
    int rows =
        sws_scale(scaler, picture.data(), picture.linesize(), 0, picture.height(), planes, strides);
    expectRows(rows, target.size().height());
    return target;
  }

  /** Returns whether a picture's values span the full range, by its tag or by its format. */
  public static boolean isFullRange(AVFrame picture) {
    return picture.color_range() == AVCOL_RANGE_JPEG
        || av_get_pix_fmt_name(picture.format()).getString().matches("yuvj.*|gray.*|ya.*");
  }

  /** Checks what {@code sws_scale} returned. */
  public static void expectRows(int made, int wanted) throws VideoException {
    if (made != wanted) {
      throw new VideoException(
          Reason.DAMAGED, "a frame cannot be converted; encode the video again");
    }
  }

  /** Returns a context, which lasts until the next call, for some columns of a picture. */
  SwsContext contextFor(AVFrame picture, int columns, Size target) throws VideoException {
    Setup wanted =
        new Setup(
            picture.format(),
            picture.height(),
            columns,
            picture.colorspace(),
            picture.color_range(),
            target);
    if (context != null && wanted.equals(setup)) {
      return context;
    }
    sws_freeContext(context);
    context =
        sws_getContext(
            wanted.width,
            wanted.height,
            wanted.format,
            target.width(),
            target.height(),
            AV_PIX_FMT_RGB24,
            flags,
            null,
            null,
            (DoublePointer) null);
    if (context == null) {
      throw new VideoException(
          Reason.UNSUPPORTED_CODEC,
          "swscale cannot turn its pixels into RGB of " + target + "; encode it as yuv420p");
    }

    IntPointer matrix = sws_getCoefficients(wanted.matrix);
    sws_setColorspaceDetails(
        context, matrix, isFullRange(picture) ? 1 : 0, matrix, 1, 0, UNITY, UNITY);
    setup = wanted;
    return context;
  }

  @Override
  public void close() {
    sws_freeContext(context);
    context = null;
    planes.close();
    strides.close();
  }
}
