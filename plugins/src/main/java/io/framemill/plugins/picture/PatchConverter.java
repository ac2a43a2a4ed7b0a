package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUVJ420P;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.BitSet;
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

  private final Swscale swscale;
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

  /** Converts a patch of a picture that it {@link #takes}, into its place in a native image. */
  public RgbImage convert(AVFrame picture, Patch patch, RgbImage target) throws VideoException {
    int left = 0;
    int right = picture.width();
    if (right % VECTOR == 0) {
      left = patch.left() / COLUMN_STEP * COLUMN_STEP;
      right = Math.min(right, (patch.right() + VECTOR - 1) / VECTOR * VECTOR);
    }
    SwsContext context =
        swscale.contextFor(picture, right - left, new Size(picture.height(), right - left));
    BytePointer[] planes = {picture.data(0), picture.data(1), picture.data(2)};
    IntPointer fromStrides = picture.linesize();
    long[] strides = {picture.linesize(0), picture.linesize(1), picture.linesize(2)};
    BytePointer rgb = Canvas.pointer(target);
    toStrides.put(0, target.stride());
    BitSet rows = patch.rows();
    for (int next = rows.nextSetBit(0); next >= 0; ) {
      // Two rows share their chroma.
      int top = next & ~1;
      int bottom;
      do {
        bottom = (rows.nextClearBit(next) + 1) & ~1;
        next = rows.nextSetBit(bottom);
      } while (next >= 0 && (next & ~1) - bottom <= SHORT_GAP);
      for (int plane = 0; plane < planes.length; plane++) {
        int halved = Math.min(plane, 1);
        from.put(
            plane, planes[plane].position((top >> halved) * strides[plane] + (left >> halved)));
      }
      to.put(0, rgb.position((long) top * target.stride() + 3L * left));
      Swscale.expectRows(
          sws_scale(context, from, fromStrides, 0, bottom - top, to, toStrides), bottom - top);
    }
    return target;
  }

  @Override
  public void close() {
    swscale.close();
    from.close();
    to.close();
    toStrides.close();
  }
}
