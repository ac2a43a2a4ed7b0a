package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.avutil.AVFrame.AV_FRAME_FLAG_INTERLACED;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_DISPLAYMATRIX;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_side_data_get;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_TRC_ARIB_STD_B67;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_TRC_SMPTE2084;
import static org.bytedeco.ffmpeg.global.avutil.AV_FRAME_DATA_DISPLAYMATRIX;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_side_data;
import static org.bytedeco.ffmpeg.global.avutil.av_q2d;

import io.framemill.plugins.picture.Orientation;
import io.framemill.spi.Appearance;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Limits;
import io.framemill.spi.Reason;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.VideoInfo;
import java.util.Locale;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVFrameSideData;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;

/**
 * How a video's pictures are meant to be shown, as its container and first picture say.
 *
 * @param stored the first picture's size, as coded
 * @param orientation what brings it upright
 * @param pixelAspect a pixel's width over its height
 * @param curve its transfer curve
 * @param interlaced whether the first picture is made of two fields
 * @param pixelFormat FFmpeg's number for the format that the CPU decodes to
 * @param colours the first picture's tags
 */
public record DisplayInfo(
    Size stored,
    Orientation orientation,
    double pixelAspect,
    Appearance.Curve curve,
    boolean interlaced,
    int pixelFormat,
    ColourTags colours) {
  private static final int MATRIX_BYTES = 9 * Integer.BYTES;

  static DisplayInfo of(AVStream stream, AVFrame first) throws VideoException {
    AVRational aspect = stream.sample_aspect_ratio();
    aspect = aspect.num() > 0 ? aspect : first.sample_aspect_ratio();
    return new DisplayInfo(
        Limits.checkSize(first.height(), first.width()),
        orientation(stream.codecpar(), first),
        aspect.num() > 0 && aspect.den() > 0 ? av_q2d(aspect) : 1,
        curve(isHdr(first.color_trc()) ? first.color_trc() : stream.codecpar().color_trc()),
        (first.flags() & AV_FRAME_FLAG_INTERLACED) != 0,
        first.format(),
        ColourTags.of(first));
  }

  static boolean isHdr(int transfer) {
    return curve(transfer) != Appearance.Curve.SDR;
  }

  private static Appearance.Curve curve(int transfer) {
    return switch (transfer) {
      case AVCOL_TRC_SMPTE2084 -> Appearance.Curve.PQ;
      case AVCOL_TRC_ARIB_STD_B67 -> Appearance.Curve.HLG;
      default -> Appearance.Curve.SDR;
    };
  }

  private static Orientation orientation(AVCodecParameters codec, AVFrame first) {
    AVPacketSideData ofTrack =
        av_packet_side_data_get(
            codec.coded_side_data(), codec.nb_coded_side_data(), AV_PKT_DATA_DISPLAYMATRIX);
    if (ofTrack != null && ofTrack.size() >= MATRIX_BYTES) {
      return orientation(ofTrack.data());
    }
    AVFrameSideData ofPicture = av_frame_get_side_data(first, AV_FRAME_DATA_DISPLAYMATRIX);
    return ofPicture != null && ofPicture.size() >= MATRIX_BYTES
        ? orientation(ofPicture.data())
        : Orientation.UPRIGHT;
  }

  private static Orientation orientation(BytePointer data) {
    IntPointer matrix = new IntPointer(data);
    return Orientation.ofMatrix(matrix.get(0), matrix.get(1), matrix.get(3), matrix.get(4));
  }

  /** Returns the size to convert a picture to, before it is turned upright. */
  Size converted(Size coded, DecodeOptions options) throws VideoException {
    if (!options.squarePixels() || !isAnamorphic(coded)) {
      return Limits.checkSize(coded.height(), coded.width());
    }
    int step = options.evenWidth() ? 2 : 1;
    return Limits.checkSize(
        coded.height(), step * Math.max(1, Math.round(coded.width() * pixelAspect / step)));
  }

  private boolean isAnamorphic(Size coded) {
    return Math.abs(pixelAspect - 1) * coded.width() >= 0.5;
  }

  /** Starts to describe the video as the flags of the run show it, with what a user should know. */
  VideoInfo.Builder describe(Timeline timeline, DecodeOptions options) throws VideoException {
    boolean hdr = curve != Appearance.Curve.SDR;
    if (hdr && options.hdr() == DecodeOptions.Hdr.REJECT) {
      throw new VideoException(
          Reason.UNSUPPORTED_CODEC,
          "it is HDR, which --hdr=reject refuses; pass --hdr=tonemap to use it");
    }
    Size upright = orientation.apply(converted(stored, options));
    VideoInfo.Builder info = VideoInfo.builder(upright, timeline.seconds(), timeline.duration());
    boolean flat = hdr && options.hdr() == DecodeOptions.Hdr.KEEP;
    boolean squashed = isAnamorphic(stored) && !options.squarePixels();
    boolean turned = orientation.apply(new Size(1, 2)).height() == 2;
    info.appearance(
        new Appearance(
            flat ? curve : Appearance.Curve.SDR,
            !squashed ? 1 : turned ? 1 / pixelAspect : pixelAspect));
    if (flat) {
      info.warning("HDR video was converted as if it were SDR, and looks flat; see --hdr=tonemap");
    }
    if (squashed) {
      info.warning(
          String.format(
              Locale.ROOT,
              "its pixels are not square (%.3f:1), and were kept so; see --squarePixels",
              pixelAspect));
    }
    if (interlaced && !options.deinterlace()) {
      info.warning(
          "it is interlaced, and was kept so, with combs where it moves; see --deinterlace");
    }
    if (timeline.madeUp()) {
      info.warning(
          "its timestamps are absent, doubled or out of order, so rising ones were made up");
    }
    return info;
  }
}
