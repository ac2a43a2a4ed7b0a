package io.framemill.plugins.ffmpeg;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_AV1;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_VP9;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT2020_NCL;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT470BG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT709;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_SMPTE170M;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_SMPTE240M;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_UNSPECIFIED;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_YUV420P10;

import io.framemill.plugins.av1.PictureFormat;
import io.framemill.plugins.picture.Picture;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** What FFmpeg would say of a first picture, read from its headers to spare decoding it. */
record StatedPicture(Size size, boolean tenBits, ColourTags colours) {
  /** The start of a shown VP9 keyframe in 8-bit 4:2:0, but for its error-resilience bit. */
  private static final int VP9_KEYFRAME = 0x82_49_83_42;

  private static final int VP9_ERROR_RESILIENT = 1 << 24;

  /** By VP9's number; the two that follow are not 4:2:0. */
  private static final int[] VP9_MATRICES = {
    AVCOL_SPC_UNSPECIFIED,
    AVCOL_SPC_BT470BG,
    AVCOL_SPC_BT709,
    AVCOL_SPC_SMPTE170M,
    AVCOL_SPC_SMPTE240M,
    AVCOL_SPC_BT2020_NCL
  };

  /** Describes a file's first picture, unless its stream is one that needs a decoder for that. */
  static Optional<DisplayInfo> firstIn(PacketCursor cursor, Packets packets)
      throws VideoException, IOException {
    AVCodecParameters codec = cursor.demuxer().stream().codecpar();
    ColourTags container = ColourTags.of(codec);
    Optional<StatedPicture> stated =
        switch (codec.codec_id()) {
          case AV_CODEC_ID_AV1 -> ofAv1(Bitstream.bytes(cursor.read(packets, 0)), container);
          case AV_CODEC_ID_VP9 -> ofVp9(Bitstream.bytes(cursor.read(packets, 0)), container);
          default -> Optional.empty();
        };
    if (stated.isEmpty()) {
      return Optional.empty();
    }
    try (Picture picture = new Picture()) {
      stated.get().applyTo(picture.frame());
      return Optional.of(DisplayInfo.of(cursor.demuxer().stream(), picture.frame()));
    }
  }

  private void applyTo(AVFrame frame) {
    frame.height(size.height()).width(size.width());
    colours.applyTo(frame.format(tenBits ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P));
  }

  private static Optional<StatedPicture> ofAv1(ByteBuffer packet, ColourTags container) {
    return PictureFormat.ofKeyframe(packet)
        .map(
            format ->
                new StatedPicture(
                    format.size(),
                    format.tenBits(),
                    new ColourTags(
                        stated(format.matrix(), container.matrix()),
                        range(format.fullRange()),
                        stated(format.primaries(), container.primaries()),
                        stated(format.transfer(), container.transfer()),
                        container.chromaLocation())));
  }

  /** After the start come 3 bits of matrix, 1 of range, and 16 each of width and height, less 1. */
  private static Optional<StatedPicture> ofVp9(ByteBuffer packet, ColourTags container) {
    if (packet.limit() < Integer.BYTES + Long.BYTES
        || (packet.getInt(0) & ~VP9_ERROR_RESILIENT) != VP9_KEYFRAME
        || Bitstream.Vp9.mayBeSuperframe(packet)) {
      return Optional.empty();
    }
    long fields = packet.getLong(Integer.BYTES);
    int matrix = (int) (fields >>> 61);
    if (matrix >= VP9_MATRICES.length) {
      return Optional.empty();
    }
    return Optional.of(
        new StatedPicture(
            new Size((int) (fields >> 28 & 0xffff) + 1, (int) (fields >> 44 & 0xffff) + 1),
            false,
            new ColourTags(
                VP9_MATRICES[matrix],
                range((fields >> 60 & 1) == 1),
                container.primaries(),
                container.transfer(),
                container.chromaLocation())));
  }

  private static int range(boolean full) {
    return full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }

  private static int stated(int inStream, int inContainer) {
    return inStream == PictureFormat.UNSPECIFIED ? inContainer : inStream;
  }
}
