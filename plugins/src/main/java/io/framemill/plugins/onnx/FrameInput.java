package io.framemill.plugins.onnx;

import io.framemill.plugins.kernel.Kernels;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.spi.FloatImage;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Optional;

/** Makes of a frame the floats that a model takes: a plane each of red, green and blue. */
final class FrameInput {
  /**
   * A frame at the model's size. It becomes floats only in its batch, since those are four times as
   * large.
   */
  @FunctionalInterface
  interface Planes {
    void writeTo(FloatBuffer batch);
  }

  private final Optional<Kernel> kernel;
  private final List<Double> mean;
  private final List<Double> std;
  private final float[][] byLevel = new float[3][256];

  FrameInput(Optional<Kernel> kernel, List<Double> mean, List<Double> std) {
    this.kernel = kernel;
    this.mean = mean;
    this.std = std;
    for (int at = 0; at < 3 * 256; at++) {
      byLevel[at / 256][at % 256] = normalised(at % 256, at / 256);
    }
  }

  Planes of(Frame frame, Size size) throws VideoException {
    if (frame.size().equals(size)) {
      return of(frame.rgb());
    }
    boolean shrinks =
        size.height() <= frame.size().height() && size.width() <= frame.size().width();
    try (Kernel.Scaler scaler =
        kernel.orElse(shrinks ? Kernels.QUICK_AREA : OpenCvKernel.AUTO).open(size)) {
      return of(scaler.scale(frame));
    }
  }

  private Planes of(Pixels picture) {
    if (picture instanceof RgbImage image) {
      byte[] rgb = image.toBytes();
      int width = image.size().width();
      return batch -> write(rgb, width, batch);
    }
    int area = (int) picture.size().area();
    FloatBuffer rgb = ((FloatImage) picture).data();
    float[] planes = new float[3 * area];
    for (int at = 0; at < planes.length; at++) {
      planes[at % 3 * area + at / 3] = normalised(rgb.get(at), at % 3);
    }
    return batch -> batch.put(planes);
  }

  private void write(byte[] rgb, int width, FloatBuffer batch) {
    float[] row = new float[width];
    for (int channel = 0; channel < 3; channel++) {
      for (int start = channel; start < rgb.length; start += 3 * width) {
        lookUp(rgb, start, byLevel[channel], row);
        batch.put(row);
      }
    }
  }

  private static void lookUp(byte[] rgb, int start, float[] byLevel, float[] row) {
    for (int x = 0; x < row.length; x++) {
      row[x] = byLevel[rgb[start + 3 * x] & 0xff];
    }
  }

  private float normalised(double level, int channel) {
    return (float) ((level / 255 - mean.get(channel)) / std.get(channel));
  }
}
