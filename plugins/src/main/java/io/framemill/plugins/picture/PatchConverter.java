package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ420P;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;

/** Converts a {@link Patch} of a picture to the RGB that {@link Swscale} gives for all of it. */
public final class PatchConverter implements AutoCloseable {
  /** swscale picks its code by whether a width is a multiple of this. */
  private static final int VECTOR = 16;

  /** Chroma then starts on a vector too. */
  private static final int COLUMN_STEP = 2 * VECTOR;

  /** Converting so few rows that nothing reads costs less than another call. */
  private static final int SHORT_GAP = 2;

  /** So few rows stay in the core's own cache until they are read. A whole frame would not. */
  private static final int BAND_ROWS = 16;

  private final Swscale swscale;
  private final Canvas band = new Canvas();
  private final PointerPointer<BytePointer> from = new PointerPointer<BytePointer>(4).zero();
  private final PointerPointer<BytePointer> to = new PointerPointer<BytePointer>(4).zero();
  private final IntPointer toStrides = new IntPointer(4).zero();

  /** Takes the {@code SWS_} flags of the conversion that it is to match. */
  public PatchConverter(int flags) {
    swscale = new Swscale(flags);
  }

  /**
   * Returns whether swscale makes each pixel from that pixel's own samples. For other formats, odd
   * heights and other sizes it blends the chroma of neighbours, which a patch would cut off.
   */
  public static boolean takes(AVFrame picture, Size target) {
    return (picture.format() == AV_PIX_FMT_YUV420P || picture.format() == AV_PIX_FMT_YUVJ420P)
        && picture.height() % 2 == 0
        && target.equals(new Size(picture.height(), picture.width()));
  }

  /** Returns a patch of a picture that it {@link #takes}. It is valid until the next call. */
  public RgbRows rows(AVFrame picture, Patch patch) throws VideoException {
    return new Bands(picture, patch);
  }

  /** Converts the next band of rows when one of them is asked for. */
  private final class Bands implements RgbRows {
    private final Patch patch;
    private final int left;
    private final SwsContext context;
    private final BytePointer[] planes;
    private final IntPointer fromStrides;
    private final long[] strides;
    private final RgbImage rgb;
    private int top;
    private int bottom;

    Bands(AVFrame picture, Patch patch) throws VideoException {
      this.patch = patch;
      int width = picture.width();
      boolean canCut = width % VECTOR == 0;
      left = canCut ? patch.left() / COLUMN_STEP * COLUMN_STEP : 0;
      int right = canCut ? Math.min(width, (patch.right() + VECTOR - 1) / VECTOR * VECTOR) : width;
      context = swscale.contextFor(picture, right - left, new Size(picture.height(), right - left));
      planes = new BytePointer[] {picture.data(0), picture.data(1), picture.data(2)};
      fromStrides = picture.linesize();
      strides = new long[] {picture.linesize(0), picture.linesize(1), picture.linesize(2)};
      rgb = band.at(new Size(BAND_ROWS, right - left));
      to.put(0, Canvas.pointer(rgb));
      toStrides.put(0, rgb.stride());
    }

    @Override
    public void copy(int y, byte[] row) throws VideoException {
      if (y >= bottom) {
        convertFrom(y);
      }
      rgb.data()
          .get((y - top) * rgb.stride() + 3 * (patch.left() - left), row, 0, 3 * patch.width());
    }

    private void convertFrom(int y) throws VideoException {
      // Two rows share their chroma.
      top = y & ~1;
      int next = y;
      do {
        bottom = Math.min(top + BAND_ROWS, (patch.rows().nextClearBit(next) + 1) & ~1);
        next = patch.rows().nextSetBit(bottom);
      } while (next >= 0 && next < top + BAND_ROWS && (next & ~1) - bottom <= SHORT_GAP);
      for (int plane = 0; plane < planes.length; plane++) {
        int halved = Math.min(plane, 1);
        from.put(
            plane, planes[plane].position((top >> halved) * strides[plane] + (left >> halved)));
      }
      Swscale.expectRows(
          sws_scale(context, from, fromStrides, 0, bottom - top, to, toStrides), bottom - top);
    }
  }

  @Override
  public void close() {
    swscale.close();
    band.close();
    from.close();
    to.close();
    toStrides.close();
  }
}
