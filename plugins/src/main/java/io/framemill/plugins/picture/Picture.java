package io.framemill.plugins.picture;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_FRAME_CROP_UNALIGNED;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_apply_cropping;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_ref;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;
import static org.bytedeco.ffmpeg.global.avutil.av_image_copy;
import static org.bytedeco.ffmpeg.global.avutil.av_image_copy_to_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_image_fill_arrays;
import static org.bytedeco.ffmpeg.global.avutil.av_image_get_buffer_size;

import io.framemill.spi.RawPicture;
import io.framemill.spi.Region;
import io.framemill.spi.Size;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacpp.BytePointer;

/** Owns one {@link AVFrame}. */
public final class Picture implements AutoCloseable {
  private final AVFrame frame;

  /** Creates an empty picture, for FFmpeg to fill. */
  public Picture() {
    Natives.loadFfmpeg();
    frame = av_frame_alloc();
  }

  /** Returns a picture that shares another's pixels, and keeps them alive. */
  public static Picture sharing(AVFrame source) {
    Picture picture = new Picture();
    allocated(av_frame_ref(picture.frame, source));
    return picture;
  }

  /** Returns a picture with room for pixels of a format and size. */
  public static Picture blank(int format, Size size) {
    Picture picture = new Picture();
    picture.frame.format(format).height(size.height()).width(size.width());
    allocated(av_frame_get_buffer(picture.frame, 0));
    return picture;
  }

  /** Returns a copy of a raw picture in native memory. */
  public static Picture of(RawPicture raw) {
    Natives.loadFfmpeg();
    int format = av_get_pix_fmt(raw.pixelFormat());
    Size size = raw.size();
    if (raw.planes().length != av_image_get_buffer_size(format, size.width(), size.height(), 1)) {
      throw new IllegalArgumentException(
          raw.planes().length + " bytes are no " + raw.pixelFormat() + " picture of " + size);
    }
    Picture picture = blank(format, size);
    try (BytePointer planes = new BytePointer(raw.planes());
        Picture view = new Picture()) {
      AVFrame packed = view.frame;
      av_image_fill_arrays(
          packed.data(), packed.linesize(), planes, format, size.width(), size.height(), 1);
      av_image_copy(
          picture.frame.data(),
          picture.frame.linesize(),
          packed.data(),
          packed.linesize(),
          format,
          size.width(),
          size.height());
    }
    picture.frame.colorspace(raw.colorMatrix());
    picture.frame.color_range(raw.fullRange() ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
    return picture;
  }

  /** Returns a copy of a frame's pixels on the heap. */
  public static RawPicture toRaw(AVFrame frame, Orientation orientation) {
    byte[] planes = new byte[bytes(frame)];
    try (BytePointer packed = new BytePointer(planes.length)) {
      av_image_copy_to_buffer(
          packed,
          planes.length,
          frame.data(),
          frame.linesize(),
          frame.format(),
          frame.width(),
          frame.height(),
          1);
      packed.get(planes);
    }
    return new RawPicture(
        av_get_pix_fmt_name(frame.format()).getString(),
        new Size(frame.height(), frame.width()),
        frame.colorspace(),
        frame.color_range() == AVCOL_RANGE_JPEG,
        orientation.exif(),
        planes);
  }

  /** Returns the size of a frame's pixels without padding. */
  public static int bytes(AVFrame frame) {
    return av_image_get_buffer_size(frame.format(), frame.width(), frame.height(), 1);
  }

  /** Makes this picture share a part of another, and returns its frame. */
  AVFrame show(AVFrame source, Region part) {
    av_frame_unref(frame);
    allocated(av_frame_ref(frame, source));
    frame.crop_top(part.top()).crop_bottom(source.height() - part.bottom());
    frame.crop_left(part.left()).crop_right(source.width() - part.right());
    if (av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED) < 0) {
      throw new IllegalArgumentException(part + " is not within its picture");
    }
    return frame;
  }

  /** Returns the frame, which lives until {@link #close()}. */
  public AVFrame frame() {
    return frame;
  }

  private static void allocated(int result) {
    if (result < 0) {
      throw new OutOfMemoryError("no native memory for a picture: " + Natives.errorText(result));
    }
  }

  @Override
  public void close() {
    if (!frame.isNull()) {
      av_frame_free(frame);
      frame.setNull();
    }
  }
}
