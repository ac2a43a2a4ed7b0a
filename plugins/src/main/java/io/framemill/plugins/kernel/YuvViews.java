package io.framemill.plugins.kernel;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;
import static org.bytedeco.ffmpeg.global.swscale.sws_alloc_context;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_init_context;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import io.framemill.plugins.picture.Picture;
import io.framemill.plugins.picture.Swscale;
import io.framemill.spi.Reason;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.YuvScaler;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.jspecify.annotations.Nullable;

/** Scales YUV pictures and cuts views from them, in {@link YuvScaler#yuv}'s format. */
final class YuvViews implements AutoCloseable {
  private static final byte BLACK = 16;
  private static final byte NO_COLOUR = (byte) 128;

  /** swscale places chroma in 256ths of a pixel, by default midway between two. */
  private static final int PIXEL = 256;

  /** The views of one frame need up to so many. */
  private static final int MAX_CONTEXTS = 4;

  /** A view's chroma starts at its own corner, which may lie between the chroma of the whole. */
  private record Setup(int format, int height, int width, int range, int oddTop, int oddLeft) {}

  private final int flags;
  private final Size target;
  private final Map<Setup, SwsContext> contexts = new HashMap<>();
  private @Nullable Picture scaled;

  YuvViews(int flags, Size target) {
    this.flags = flags;
    this.target = target;
  }

  /** Where it has nothing to scale, swscale copies the chroma, and so cannot move it. */
  private boolean takes(AVFrame picture, Resize.Corner corner) {
    boolean movesChroma = ((corner.top() | corner.left()) & 1) != 0;
    return av_get_pix_fmt_name(picture.format()).getString().startsWith("yuv")
        && !(movesChroma && target.equals(new Size(picture.height(), picture.width())));
  }

  /** Returns the planes of a view, one after another. */
  Optional<byte[]> view(AVFrame picture, Resize.Corner corner, Size size) throws VideoException {
    if (!takes(picture, corner)) {
      return Optional.empty();
    }
    scaled = scaled == null ? Picture.blank(AV_PIX_FMT_YUV420P, target) : scaled;
    AVFrame whole = scaled.frame();
    Setup setup =
        new Setup(
            picture.format(),
            picture.height(),
            picture.width(),
            picture.color_range(),
            corner.top() & 1,
            corner.left() & 1);
    Swscale.expectRows(
        sws_scale(
            contextFor(setup, picture),
            picture.data(),
            picture.linesize(),
            0,
            picture.height(),
            whole.data(),
            whole.linesize()),
        target.height());

    int area = (int) size.area();
    byte[] planes = new byte[area + area / 2];
    Arrays.fill(planes, 0, area, BLACK);
    Arrays.fill(planes, area, planes.length, NO_COLOUR);
    cut(whole, 0, corner, size, planes, 0);
    cut(whole, 1, corner, size, planes, area);
    cut(whole, 2, corner, size, planes, area + area / 4);
    MatrixChange.from(picture.colorspace()).ifPresent(change -> change.apply(planes, size));
    return Optional.of(planes);
  }

  /** Copies what a view shows of a plane. Where it reaches over an edge, it is left as it is. */
  private void cut(
      AVFrame whole, int plane, Resize.Corner corner, Size size, byte[] planes, int offset) {
    int shift = Math.min(plane, 1);
    int top = corner.top() >> shift;
    int left = corner.left() >> shift;
    int width = size.width() >> shift;
    int rows = (target.height() + shift) >> shift;
    int from = Math.max(0, left);
    int to = (int) Math.min((target.width() + shift) >> shift, (long) left + width);
    int stride = whole.linesize(plane);
    ByteBuffer source = whole.data(plane).capacity((long) rows * stride).asByteBuffer();
    for (int y = Math.max(0, top); from < to && y < rows && y - top < size.height() >> shift; y++) {
      source.get(y * stride + from, planes, offset + (y - top) * width + from - left, to - from);
    }
  }

  private SwsContext contextFor(Setup setup, AVFrame picture) throws VideoException {
    SwsContext context = contexts.get(setup);
    if (context != null) {
      return context;
    }
    if (contexts.size() == MAX_CONTEXTS) {
      freeContexts();
    }
    context = sws_alloc_context().flags(flags);
    context
        .src_format(setup.format)
        .src_h(setup.height)
        .src_w(setup.width)
        .src_range(Swscale.isFullRange(picture) ? 1 : 0);
    context.dst_format(AV_PIX_FMT_YUV420P).dst_h(target.height()).dst_w(target.width());
    context
        .dst_v_chr_pos(PIXEL / 2 + PIXEL * setup.oddTop)
        .dst_h_chr_pos(PIXEL / 2 + PIXEL * setup.oddLeft);
    if (sws_init_context(context, null, null) < 0) {
      sws_freeContext(context);
      throw new VideoException(
          Reason.UNSUPPORTED_CODEC,
          "swscale cannot scale its pixels to " + target + "; give --resize another kernel");
    }
    contexts.put(setup, context);
    return context;
  }

  private void freeContexts() {
    contexts.values().forEach(context -> sws_freeContext(context));
    contexts.clear();
  }

  @Override
  public void close() {
    freeContexts();
    if (scaled != null) {
      scaled.close();
    }
  }
}
