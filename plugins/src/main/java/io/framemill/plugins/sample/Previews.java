package io.framemill.plugins.sample;

import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.NORM_L1;
import static org.bytedeco.opencv.global.opencv_core.norm;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_RGB2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_RGB2HSV;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_RGB2Lab;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Mats;
import io.framemill.plugins.picture.Natives;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.function.IntUnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.opencv.opencv_core.Mat;

/** Small copies of frames, for samplers and measures that look at content. */
public final class Previews {
  private static final double LONG_SIDE = 256;

  private Previews() {}

  /** Returns the size to which PySceneDetect shrinks a frame: 256 along its longer side at most. */
  public static Size shrunk(Size frame) {
    double factor = Math.max(1, Math.max(frame.height(), frame.width()) / LONG_SIDE);
    IntUnaryOperator shrink = side -> (int) Math.max(1, Math.rint(side / factor));
    return new Size(shrink.applyAsInt(frame.height()), shrink.applyAsInt(frame.width()));
  }

  /** Returns a frame's RGB bytes at a small size. */
  public static byte[] rgb(Frame frame, Kernel kernel, Size size) throws VideoException {
    try (Kernel.Scaler scaler = kernel.open(size)) {
      return ((RgbImage) scaler.scale(frame)).toBytes();
    }
  }

  /** Returns a frame at a small size in OpenCV's 8-bit Lab. */
  public static byte[] lab(Frame frame, Kernel kernel, Size size) throws VideoException {
    return converted(frame, kernel, size, COLOR_RGB2Lab);
  }

  /** Returns a frame at a small size in OpenCV's 8-bit HSV. */
  public static byte[] hsv(Frame frame, Kernel kernel, Size size) throws VideoException {
    return converted(frame, kernel, size, COLOR_RGB2HSV);
  }

  /** Returns a frame at a small size in OpenCV's grey, a byte for each pixel. */
  public static byte[] grey(Frame frame, Kernel kernel, Size size) throws VideoException {
    return converted(frame, kernel, size, COLOR_RGB2GRAY);
  }

  private static byte[] converted(Frame frame, Kernel kernel, Size size, int conversion)
      throws VideoException {
    try (Kernel.Scaler scaler = kernel.open(size);
        Canvas canvas = new Canvas();
        Mat rgb = Mats.over(canvas.inNativeMemory((RgbImage) scaler.scale(frame)));
        Mat converted = new Mat()) {
      cvtColor(rgb, converted, conversion);
      byte[] bytes = new byte[(int) (size.area() * converted.channels())];
      converted.data().get(bytes);
      return bytes;
    }
  }

  /** Returns the sum of absolute differences between two previews of one size. */
  public static long difference(byte[] first, byte[] second) {
    Natives.loadOpenCv();
    try (BytePointer both = new BytePointer(2L * first.length).put(first);
        Mat one = new Mat(1, first.length, CV_8U, both);
        Mat other = new Mat(1, first.length, CV_8U, both.getPointer(first.length).put(second))) {
      return (long) norm(one, other, NORM_L1, null);
    }
  }
}
