package io.framemill.plugins.images;

import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.extractChannel;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imdecode;

import com.drew.imaging.FileType;
import java.nio.ByteBuffer;
import org.bytedeco.opencv.opencv_core.Mat;

/** The alpha channel of the images that Pillow opens as RGBA. */
final class Alpha {
  private static final int PNG_COLOUR_TYPE_AT = 25;
  private static final int PNG_RGBA = 6;

  private Alpha() {}

  /** Lays an image's 8-bit colours over white, given the file that they were decoded from. */
  static void layOverWhite(Mat colours, FileType type, Mat file) {
    // OpenCV also gives an alpha channel to a palette, to grey, and to a colour that stands for
    // none.
    if (type == FileType.Jpeg
        || (type == FileType.Png && file.data().get(PNG_COLOUR_TYPE_AT) != PNG_RGBA)) {
      return;
    }
    try (Mat whole = imdecode(file, IMREAD_UNCHANGED);
        Mat alpha = new Mat()) {
      if (whole.channels() == 4 && whole.total() == colours.total()) {
        extractChannel(whole, alpha, 3);
        alpha.convertTo(alpha, CV_8U, alpha.depth() == CV_8U ? 1 : 1 / 257.0, 0);
        blend(bytes(colours), bytes(alpha));
      }
    }
  }

  private static ByteBuffer bytes(Mat picture) {
    return picture.data().capacity(picture.total() * picture.channels()).asByteBuffer();
  }

  private static void blend(ByteBuffer colours, ByteBuffer alpha) {
    for (int at = 0; at < colours.limit(); at++) {
      int cover = alpha.get(at / 3) & 0xff;
      colours.put(
          at, (byte) (((colours.get(at) & 0xff) * cover + 255 * (255 - cover) + 127) / 255));
    }
  }
}
