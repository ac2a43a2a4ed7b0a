package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_INTERLACED;

import io.framemill.spi.VideoException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/**
 * Makes a whole picture of the first field of an interlaced one, with FFmpeg's {@code bwdif}. The
 * result depends on that picture and its two neighbours, and not on any that came earlier.
 */
public final class Deinterlacer implements AutoCloseable {
  /** It answers each picture with the one before, and leaves one alone that is not marked. */
  private static final String FILTER = "bwdif=mode=send_frame:deint=interlaced";

  /** The filter refuses a plane of under four rows. */
  private static final int LEAST_SIDE = 8;

  private final FilterGraph graph =
      new FilterGraph("it cannot be deinterlaced (%s); pass --deinterlace=false");
  private final Picture whole = new Picture();
  private long fed;

  public static boolean takes(AVFrame picture) {
    return (picture.flags() & AV_FRAME_FLAG_INTERLACED) != 0
        && Math.min(picture.height(), picture.width()) >= LEAST_SIDE;
  }

  /**
   * Returns a picture that is valid until the next call. What stands still between its neighbours
   * keeps the lines of both fields.
   */
  public AVFrame apply(@Nullable AVFrame before, AVFrame picture, @Nullable AVFrame after)
      throws VideoException {
    if (before == null || after == null || !isLike(before, picture) || !isLike(after, picture)) {
      graph.close();
      graph.prepare(picture, FILTER);
      return first(picture);
    }
    if (graph.prepare(picture, FILTER)) {
      first(picture);
    }
    next(before, false);
    next(picture, true);
    return next(after, false);
  }

  /** A new filter makes its first picture of one field alone, whatever lies around it. */
  private AVFrame first(AVFrame picture) throws VideoException {
    feed(picture, true);
    return next(picture, false);
  }

  private AVFrame next(AVFrame picture, boolean isWanted) throws VideoException {
    feed(picture, isWanted);
    return graph.take(whole);
  }

  private void feed(AVFrame picture, boolean isWanted) throws VideoException {
    try (Picture shared = Picture.sharing(picture)) {
      int flags = isWanted ? picture.flags() : picture.flags() & ~AV_FRAME_FLAG_INTERLACED;
      shared.frame().flags(flags).repeat_pict(0).pts(fed++);
      graph.put(shared);
    }
  }

  private static boolean isLike(AVFrame one, AVFrame other) {
    return one.format() == other.format()
        && one.height() == other.height()
        && one.width() == other.width();
  }

  @Override
  public void close() {
    graph.close();
    whole.close();
  }
}
