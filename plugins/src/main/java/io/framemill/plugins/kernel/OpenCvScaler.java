package io.framemill.plugins.kernel;

import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Mats;
import io.framemill.plugins.picture.NativeFrame;
import io.framemill.plugins.picture.Patch;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.bytedeco.opencv.opencv_core.Mat;

/** Calls {@code cv::resize}, which always makes the whole target. */
final class OpenCvScaler implements Kernel.Scaler {
  private final ToIntFunction<Size> interpolationFrom;
  private final Size target;
  private final Rectangle kept;
  private final Canvas input = new Canvas();
  private final Canvas output = new Canvas();
  private final Map<Size, Patch> patches = new HashMap<>();

  /** Takes the {@code INTER_} flag for each size of source. */
  OpenCvScaler(ToIntFunction<Size> interpolationFrom, Resize resize) {
    this.interpolationFrom = interpolationFrom;
    target = resize.scaled();
    kept = Rectangle.shownBy(resize);
  }

  @Override
  public Pixels scale(Frame frame) throws VideoException {
    if (frame.size().equals(target)) {
      return frame.rgb();
    }
    int interpolation = interpolationFrom.applyAsInt(frame.size());
    RgbImage image =
        interpolation == INTER_LINEAR && OpenCvTaps.HOLD_HERE && frame instanceof NativeFrame own
            ? own.rgb(patches.computeIfAbsent(frame.size(), this::readByBilinear))
            : input.inNativeMemory(frame.rgb());
    try (Mat source = Mats.over(image);
        Mat scaled = Mats.over(output.at(target))) {
      Mats.resize(source, scaled, target, interpolation);
    }
    return output.at(target);
  }

  private Patch readByBilinear(Size source) {
    return kept.madeFrom(
        source,
        OpenCvTaps.bilinear(source.width(), target.width()),
        OpenCvTaps.bilinear(source.height(), target.height()));
  }

  @Override
  public void close() {
    input.close();
    output.close();
  }
}
