package io.framemill.plugins.picture;

import io.framemill.spi.Frame;
import io.framemill.spi.RawPicture;
import io.framemill.spi.VideoException;
import java.util.Optional;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** A frame whose picture FFmpeg holds, so that swscale can read it without a copy. */
public interface NativeFrame extends Frame {
  /** Returns the picture as it is stored. */
  AVFrame picture() throws VideoException;

  /**
   * Returns a patch of {@link #rgb()}. It is valid until the next call on any frame of the video.
   */
  RgbRows rows(Patch patch) throws VideoException;

  /** Returns what brings the picture upright. */
  Orientation orientation();

  @Override
  default Optional<RawPicture> raw() throws VideoException {
    return Optional.of(Picture.toRaw(picture(), orientation()));
  }
}
