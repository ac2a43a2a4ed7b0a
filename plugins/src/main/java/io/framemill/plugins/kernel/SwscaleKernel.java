package io.framemill.plugins.kernel;

import static org.bytedeco.ffmpeg.global.swscale.SWS_AREA;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BICUBIC;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BILINEAR;

import io.framemill.spi.Kernel;
import io.framemill.spi.Size;

/** FFmpeg's scaler, which scales and converts colour in one step. */
public enum SwscaleKernel implements Kernel {
  BILINEAR(SWS_BILINEAR),
  BICUBIC(SWS_BICUBIC),
  AREA(SWS_AREA);

  private final int flags;

  SwscaleKernel(int flags) {
    this.flags = flags;
  }

  @Override
  public boolean readsRawPictures() {
    return true;
  }

  @Override
  public Scaler open(Size target) {
    return new SwscaleScaler(flags, target);
  }

  @Override
  public String toString() {
    return Kernels.name("swscale", this);
  }
}
