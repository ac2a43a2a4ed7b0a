package io.framemill.plugins.mp4;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_RGB;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_TRC_ARIB_STD_B67;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_TRC_SMPTE2084;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BILINEAR;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Orientation;
import io.framemill.plugins.picture.Picture;
import io.framemill.plugins.picture.Swscale;
import io.framemill.plugins.picture.Tonemapper;
import io.framemill.spi.Appearance;
import io.framemill.spi.RawPicture;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import io.framemill.spi.internal.Mp4Encoder;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/**
 * Does to stored frames what {@code --hdr=tonemap} and {@code --squarePixels} do to decoded ones.
 */
final class CorrectingWriter implements Mp4Encoder.Writer {
  private final Appearance.Curve curve;
  private final Size scaled;
  private final Size size;
  private final Mp4Encoder.Writer file;
  private final Tonemapper tonemapper = new Tonemapper();
  private final Swscale swscale = new Swscale(SWS_BILINEAR);
  private final Canvas corrected = new Canvas();

  CorrectingWriter(Appearance.Curve curve, Size scaled, Size size, Mp4Encoder.Writer file) {
    this.curve = curve;
    this.scaled = scaled;
    this.size = size;
    this.file = file;
  }

  @Override
  public void put(int slot, RgbImage frame) throws VideoException {
    put(
        slot,
        new RawPicture(
            "rgb24",
            frame.size(),
            AVCOL_SPC_RGB,
            true,
            Orientation.UPRIGHT.exif(),
            frame.toBytes()));
  }

  @Override
  public void put(int slot, RawPicture raw) throws VideoException {
    try (Picture stored = Picture.of(raw)) {
      AVFrame picture =
          switch (curve) {
            case SDR -> stored.frame();
            case PQ -> tonemapper.map(stored.frame().color_trc(AVCOL_TRC_SMPTE2084));
            case HLG -> tonemapper.map(stored.frame().color_trc(AVCOL_TRC_ARIB_STD_B67));
          };
      file.put(slot, middleOf(swscale.convert(picture, corrected.at(scaled))));
    }
  }

  private RgbImage middleOf(RgbImage whole) {
    int start =
        (scaled.height() - size.height()) / 2 * whole.stride()
            + 3 * ((scaled.width() - size.width()) / 2);
    return new RgbImage(
        size, whole.data().slice(start, whole.data().limit() - start), whole.stride());
  }

  @Override
  public byte[] finish() throws VideoException {
    return file.finish();
  }

  @Override
  public void close() {
    file.close();
    tonemapper.close();
    swscale.close();
    corrected.close();
  }
}
