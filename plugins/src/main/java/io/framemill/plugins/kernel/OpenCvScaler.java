package io.framemill.plugins.kernel;

import io.framemill.plugins.picture.Canvas;
import io.framemill.plugins.picture.Mats;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.function.ToIntFunction;
import org.bytedeco.opencv.opencv_core.Mat;

/** Calls {@code cv::resize}, which always makes the whole target. */
final class OpenCvScaler implements Kernel.Scaler {
  private final ToIntFunction<Size> interpolationFrom;
  private final Size target;
  private final Canvas input = new Canvas();
  private final Canvas output = new Canvas();

  /** Takes the {@code INTER_} flag for each size of source. */
  OpenCvScaler(ToIntFunction<Size> interpolationFrom, Size target) {
    this.interpolationFrom = interpolationFrom;
    this.target = target;
  }

  @Override
  public Pixels scale(Frame frame) throws VideoException {
    if (frame.size().equals(target)) {
      return frame.rgb();
    }
    int interpolation = interpolationFrom.applyAsInt(frame.size());
    RgbImage image = input.inNativeMemory(frame.rgb());
    try (Mat source = Mats.over(image);
        Mat scaled = Mats.over(output.at(target))) {
      Mats.resize(source, scaled, target, interpolation);
    }
    return output.at(target);
  }

  @Override
  public void close() {
    input.close();
    output.close();
  }
}
