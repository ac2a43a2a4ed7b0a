package io.framemill.plugins.kernel;

import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_CUBIC;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LANCZOS4;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;

import io.framemill.spi.Kernel;
import io.framemill.spi.Resize;
import io.framemill.spi.Size;

/** {@code cv2.resize} on 8-bit RGB. */
public enum OpenCvKernel implements Kernel {
  /** {@link #AREA} for a frame that shrinks, {@link #BICUBIC} for one that grows. */
  AUTO(-1),
  NEAREST(INTER_NEAREST),
  BILINEAR(INTER_LINEAR),
  BICUBIC(INTER_CUBIC),
  AREA(INTER_AREA),
  LANCZOS(INTER_LANCZOS4);

  private final int interpolation;

  OpenCvKernel(int interpolation) {
    this.interpolation = interpolation;
  }

  private int interpolation(Size source, Size target) {
    if (this != AUTO) {
      return interpolation;
    }
    return target.area() < source.area() ? INTER_AREA : INTER_CUBIC;
  }

  @Override
  public Scaler open(Size target) {
    return open(Resize.to(this, target));
  }

  @Override
  public Scaler open(Resize resize) {
    if (OpenCvTaps.HOLD_HERE && this == BILINEAR && OpenCvBilinearRule.outrunsOpenCv(resize)) {
      return new FixedPointScaler(new OpenCvBilinearRule(), resize);
    }
    if (OpenCvTaps.HOLD_HERE && this == BICUBIC) {
      return new FixedPointScaler(new OpenCvBicubicRule(resize.scaled().width()), resize);
    }
    return new OpenCvScaler(source -> interpolation(source, resize.scaled()), resize.scaled());
  }

  @Override
  public String toString() {
    return this == AUTO ? "auto" : Kernels.name("opencv", this);
  }
}
