package io.framemill.plugins.ming;

import io.framemill.spi.Limits;
import io.framemill.spi.Parameter;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;

/** What both versions of Ming's loader share. */
final class Ming {
  static final Parameter<Integer> FACTOR =
      Parameter.integer("factor", 1, "Each side is a multiple of this.").withDefault("32");
  static final Parameter<Integer> FRAME_FACTOR =
      Parameter.integer("frame_factor", 1, "The frame count is padded to a multiple of this.")
          .withDefault("2");

  private Ming() {}

  static double rate(VideoInfo video) {
    return Math.max(1, Math.min(240, video.measuredRate()));
  }

  static int paddedLength(int length, int frameFactor) throws VideoException {
    return Limits.checkFrames((length + frameFactor - 1L) / frameFactor * frameFactor);
  }
}
