package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10;

import io.framemill.plugins.av1.PictureFormat;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.VideoException;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Describes the first picture that libaom would give, without the cost of decoding it. */
final class Av1Display {
  private Av1Display() {}

  /** Returns the description, unless the stream is unusual enough to need a decoder for it. */
  static Optional<DisplayInfo> of(AVStream stream, AVPacket first) throws VideoException {
    PictureFormat format = PictureFormat.ofKeyframe(Bitstream.bytes(first)).orElse(null);
    if (format == null) {
      return Optional.empty();
    }
    try (Picture picture = new Picture()) {
      AVFrame frame = picture.frame();
      frame.height(format.size().height()).width(format.size().width());
      frame.format(format.tenBits() ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P);
      ColourTags container = ColourTags.of(stream.codecpar());
      new ColourTags(
              stated(format.matrix(), container.matrix()),
              format.fullRange() ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
              stated(format.primaries(), container.primaries()),
              stated(format.transfer(), container.transfer()),
              container.chromaLocation())
          .applyTo(frame);
      return Optional.of(DisplayInfo.of(stream, frame));
    }
  }

  private static int stated(int inStream, int inContainer) {
    return inStream == PictureFormat.UNSPECIFIED ? inContainer : inStream;
  }
}
