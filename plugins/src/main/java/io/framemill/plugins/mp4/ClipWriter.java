package io.framemill.plugins.mp4;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_RGB24;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.swscale.SWS_AREA;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.RawPicture;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import java.util.HashMap;
import java.util.Map;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/** Converts a clip's frames to the encoder's format, and holds any that come before their turn. */
final class ClipWriter implements Mp4Encoder.Writer {
  /** Starts the file. */
  @FunctionalInterface
  interface Opener {
    Mp4File open() throws VideoException;
  }

  private final Size size;
  private final Opener opener;
  private final SwsContext toYuv;
  private final Canvas rgb = new Canvas();
  private final PointerPointer<BytePointer> planes = new PointerPointer<BytePointer>(4).zero();
  private final IntPointer strides = new IntPointer(4).zero();
  private final Map<Integer, Picture> held = new HashMap<>();
  private @Nullable Mp4File file;
  private int encoded;

  ClipWriter(Size size, Opener opener) {
    this.size = size;
    this.opener = opener;
    toYuv =
        sws_getContext(
            size.width(),
            size.height(),
            AV_PIX_FMT_RGB24,
            size.width(),
            size.height(),
            AV_PIX_FMT_YUV420P,
            SWS_AREA,
            null,
            null,
            (DoublePointer) null);
  }

  @Override
  public void put(int slot, RawPicture frame) throws VideoException {
    held.put(slot, Picture.of(frame));
    encodeHeld();
  }

  @Override
  public void put(int slot, RgbImage frame) throws VideoException {
    Picture picture = Picture.blank(AV_PIX_FMT_YUV420P, size);
    held.put(slot, picture);
    RgbImage source = rgb.copyOf(frame);
    planes.put(0, Canvas.pointer(source));
    strides.put(0, source.stride());
    AVFrame yuv = picture.frame();
    Muxer.check(sws_scale(toYuv, planes, strides, 0, size.height(), yuv.data(), yuv.linesize()));
    encodeHeld();
  }

  private Mp4File encodeHeld() throws VideoException {
    if (file == null) {
      file = opener.open();
    }
    for (; held.containsKey(encoded); encoded++) {
      try (Picture picture = held.remove(encoded)) {
        file.add(picture.frame().pts(encoded));
      }
    }
    return file;
  }

  @Override
  public byte[] finish() throws VideoException {
    return encodeHeld().finish();
  }

  @Override
  public void close() {
    held.values().forEach(Picture::close);
    if (file != null) {
      file.close();
    }
    sws_freeContext(toYuv);
    rgb.close();
    planes.close();
    strides.close();
  }
}
