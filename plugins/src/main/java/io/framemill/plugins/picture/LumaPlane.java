package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_FLAG_BE;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_FLAG_BITSTREAM;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_FLAG_FLOAT;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_FLAG_PAL;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_FLAG_RGB;
import static org.bytedeco.ffmpeg.global.avutil.av_pix_fmt_desc_get;

import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.internal.Luma;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVComponentDescriptor;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVPixFmtDescriptor;

/** Reads a YUV picture's own luma, where an upright frame of some size would show it. */
public final class LumaPlane implements Luma {
  private static final long NOT_PLAIN_YUV =
      AV_PIX_FMT_FLAG_RGB
          | AV_PIX_FMT_FLAG_PAL
          | AV_PIX_FMT_FLAG_BE
          | AV_PIX_FMT_FLAG_BITSTREAM
          | AV_PIX_FMT_FLAG_FLOAT;
  private static final int[] FROM_FULL_RANGE = IntStream.range(0, 256).toArray();
  private static final int[] FROM_LIMITED_RANGE =
      IntStream.range(0, 256)
          .map(y -> Math.max(0, Math.min(255, Math.round((y - 16) * 255f / 219))))
          .toArray();

  private final Size size;
  private final ByteBuffer plane;
  private final int[] levels;

  /** How many bits a sample has below its highest eight. */
  private final int fineBits;

  // A pixel lies at the sum of its row's offset and its column's.
  private final int[] rows;
  private final int[] columns;

  public static boolean takes(AVFrame picture) {
    AVPixFmtDescriptor format = av_pix_fmt_desc_get(picture.format());
    AVComponentDescriptor luma = format.comp(0);
    return (format.flags() & NOT_PLAIN_YUV) == 0
        && luma.plane() == 0
        && luma.shift() == 0
        && luma.depth() <= 16
        && picture.linesize(0) > 0;
  }

  public LumaPlane(AVFrame picture, Orientation orientation, Size upright) {
    size = upright;
    AVComponentDescriptor luma = av_pix_fmt_desc_get(picture.format()).comp(0);
    int stride = picture.linesize(0);
    int step = luma.step();
    int offset = luma.offset();
    plane =
        picture
            .data(0)
            .capacity((long) stride * picture.height())
            .asByteBuffer()
            .order(ByteOrder.LITTLE_ENDIAN);
    levels = Swscale.isFullRange(picture) ? FROM_FULL_RANGE : FROM_LIMITED_RANGE;
    fineBits = luma.depth() - 8;
    Size pixel = new Size(1, 1);
    long width = picture.width();
    int stretchedWidth = orientation.apply(upright).width();
    IntBinaryOperator place =
        (y, x) -> {
          Resize.Corner stored = orientation.inStored(new Resize.Corner(y, x), pixel, upright);
          return stored.top() * stride
              + (int) (stored.left() * width / stretchedWidth) * step
              + offset;
        };
    int origin = place.applyAsInt(0, 0);
    rows = new int[upright.height()];
    columns = new int[upright.width()];
    Arrays.setAll(rows, y -> place.applyAsInt(y, 0));
    Arrays.setAll(columns, x -> place.applyAsInt(0, x) - origin);
  }

  @Override
  public Size size() {
    return size;
  }

  @Override
  public int at(int y, int x) {
    int place = rows[y] + columns[x];
    return levels[(fineBits == 0 ? plane.get(place) : plane.getShort(place) >> fineBits) & 0xff];
  }
}
