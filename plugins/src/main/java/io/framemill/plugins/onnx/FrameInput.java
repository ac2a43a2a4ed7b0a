package io.framemill.plugins.onnx;

import io.framemill.spi.FloatImage;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Pixels;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.nio.FloatBuffer;
import java.util.List;

/** Makes of a frame the floats that a model takes: a plane each of red, green and blue. */
record FrameInput(Kernel kernel, List<Double> mean, List<Double> std) {
  float[] of(Frame frame, Size size) throws VideoException {
    if (frame.size().equals(size)) {
      return planes(frame.rgb());
    }
    try (Kernel.Scaler scaler = kernel.open(size)) {
      return planes(scaler.scale(frame));
    }
  }

  private float[] planes(Pixels picture) {
    int area = (int) picture.size().area();
    float[] planes = new float[3 * area];
    if (picture instanceof RgbImage image) {
      byte[] rgb = image.toBytes();
      for (int channel = 0; channel < 3; channel++) {
        float[] byLevel = new float[256];
        for (int level = 0; level < byLevel.length; level++) {
          byLevel[level] = normalised(level, channel);
        }
        for (int pixel = 0; pixel < area; pixel++) {
          planes[channel * area + pixel] = byLevel[rgb[3 * pixel + channel] & 0xff];
        }
      }
    } else {
      FloatBuffer rgb = ((FloatImage) picture).data();
      for (int at = 0; at < planes.length; at++) {
        planes[at % 3 * area + at / 3] = normalised(rgb.get(at), at % 3);
      }
    }
    return planes;
  }

  private float normalised(double level, int channel) {
    return (float) ((level / 255 - mean.get(channel)) / std.get(channel));
  }
}
