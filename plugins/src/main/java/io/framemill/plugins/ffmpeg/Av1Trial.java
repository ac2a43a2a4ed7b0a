package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_DEFAULT;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10;

import io.framemill.plugins.av1.PictureFormat;
import io.framemill.plugins.container.Bitstream;
import io.framemill.plugins.dav1d.Dav1d;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.VideoException;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * Tells sooner what a {@link TrialDecode} of AV1's first packet would. The headers describe the
 * picture, and dav1d proves that it decodes: if it does not, frames are numbered from a later one.
 */
final class Av1Trial {
  private Av1Trial() {}

  /** Describes the first picture, or leaves to libaom one that is unusual or broken. */
  static Optional<DisplayInfo> of(AVStream stream, AVPacket first, Optional<Dav1d> library)
      throws VideoException {
    Optional<PictureFormat> format = PictureFormat.ofKeyframe(Bitstream.bytes(first));
    if (format.isEmpty() || library.isEmpty()) {
      return Optional.empty();
    }
    DisplayInfo display = describe(stream, format.orElseThrow());
    try (Dav1dDecoder decoder = new Dav1dDecoder(library.get(), display, 1)) {
      PacketDecoder.Output ignore = (packet, picture) -> {};
      decoder.decode(first, 0, AVDISCARD_DEFAULT, ignore);
      decoder.drain(ignore);
      return decoder.errors() == 0 ? Optional.of(display) : Optional.empty();
    }
  }

  private static DisplayInfo describe(AVStream stream, PictureFormat format) throws VideoException {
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
      return DisplayInfo.of(stream, frame);
    }
  }

  private static int stated(int inStream, int inContainer) {
    return inStream == PictureFormat.UNSPECIFIED ? inContainer : inStream;
  }
}
