package io.framemill.spi;

import java.util.Optional;

/** One decoded picture, upright. It is valid only during the call that hands it over. */
public interface Frame {
  /** Returns a frame of the given pixels. */
  static Frame of(RgbImage image) {
    return new RgbFrame(image, Optional.empty());
  }

  /** Returns its upright size. */
  Size size();

  /** Returns its pixels, which are converted on first use. Do not change them. */
  RgbImage rgb() throws VideoException;

  /**
   * Returns a copy in the decoder's own pixel format, if it has one, for a {@link Kernel} that
   * scales and converts colour in one step.
   */
  default Optional<RawPicture> raw() throws VideoException {
    return Optional.empty();
  }

  /** Returns a part of this frame, which is valid while this one is. */
  default Frame cropped(Region region) throws VideoException {
    return of(rgb().cropped(region));
  }

  /** Returns this frame in a form that lasts until it, or the video, is closed. */
  default Retained retain() throws VideoException {
    return new RgbFrame(RgbImage.packed(size(), rgb().toBytes()), raw());
  }

  /** A frame that outlives the call that handed it over. */
  interface Retained extends Frame, AutoCloseable {
    /** Returns about how much memory it holds. */
    long bytes();

    /**
     * Frees what it has been converted to since it was retained, such as the result of {@link
     * #rgb}.
     */
    default void dropConversions() {}

    @Override
    void close();
  }
}
