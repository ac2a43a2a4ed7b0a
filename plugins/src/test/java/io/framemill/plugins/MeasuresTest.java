package io.framemill.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.bytedeco.opencv.global.opencv_core.BORDER_DEFAULT;
import static org.bytedeco.opencv.global.opencv_core.CV_64F;
import static org.bytedeco.opencv.global.opencv_core.meanStdDev;
import static org.bytedeco.opencv.global.opencv_imgproc.Laplacian;

import io.framemill.plugins.kernel.Kernels;
import io.framemill.plugins.kernel.OpenCvKernel;
import io.framemill.plugins.sample.Previews;
import io.framemill.spi.Arguments;
import io.framemill.spi.Frame;
import io.framemill.spi.Measure;
import io.framemill.spi.MeasureFactory;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasuresTest {
  private static Frame grey(int height, int width, IntBinaryOperator level) {
    byte[] pixels = new byte[3 * height * width];
    for (int at = 0; at < pixels.length; at++) {
      pixels[at] = (byte) level.applyAsInt(at / 3 / width, at / 3 % width);
    }
    return Frame.of(RgbImage.packed(new Size(height, width), pixels));
  }

  private static Frame flat(int level) {
    return grey(8, 8, (y, x) -> level);
  }

  private static Frame noise(int height, int width) {
    byte[] pixels = new byte[3 * height * width];
    new SplittableRandom(1).nextBytes(pixels);
    return Frame.of(RgbImage.packed(new Size(height, width), pixels));
  }

  private static double value(String name, Frame... frames) throws VideoException {
    MeasureFactory factory = Fixtures.plugin(MeasureFactory.class, name);
    return value(factory.create(Arguments.parse(factory, "")), frames);
  }

  private static <P> double value(Measure<P> measure, Frame... frames) throws VideoException {
    for (Frame frame : frames) {
      measure.add(measure.preview().of(frame));
    }
    return measure.value();
  }

  @Test
  void brightnessAndMotionAreMeansOverTheClip() throws VideoException {
    assertThat(value("brightness", flat(10), flat(250), flat(40))).isEqualTo(100);
    assertThat(value("motion", flat(10), flat(250), flat(250), flat(40))).isEqualTo(150);
    assertThat(value("motion", flat(10))).isZero();
    assertThat(value("motion", flat(10), grey(300, 5, (y, x) -> 12))).isEqualTo(2);
  }

  @Test
  void bordersAreWhatNoFrameLights() throws VideoException {
    Frame boxed = grey(10, 20, (y, x) -> y >= 2 && y < 8 && x >= 5 ? 200 : 0);
    assertThat(value("borders", boxed)).isCloseTo(0.55, within(1e-9));
    assertThat(value("borders", boxed, grey(10, 20, (y, x) -> 25))).isZero();
    assertThat(value("borders", flat(24))).isOne();
  }

  @ParameterizedTest
  @CsvSource({"1, 9", "30, 40", "216, 384", "720, 1280", "1080, 607"})
  void sharpnessIsOpenCvs(int height, int width) throws VideoException {
    Frame frame = noise(height, width);
    Size size = Previews.shrunk(frame.size());
    try (Mat flat = new Mat(Previews.grey(frame, OpenCvKernel.AREA, size));
        Mat grey = new Mat(size.height(), size.width(), 0, flat.data());
        Mat laplacian = new Mat();
        Mat mean = new Mat();
        Mat deviation = new Mat()) {
      Laplacian(grey, laplacian, CV_64F, 1, 1, 0, BORDER_DEFAULT);
      meanStdDev(laplacian, mean, deviation);
      assertThat(value("sharpness", frame))
          .isCloseTo(Math.pow(deviation.data().getDouble(), 2), withinPercentage(0.1));
    }
  }

  @ParameterizedTest
  @CsvSource({"257, 100", "512, 512", "720, 1280", "1080, 1920", "3, 5000"})
  void previewsAreWithinALevelOfOpenCvsArea(int height, int width) throws VideoException {
    Frame frame = noise(height, width);
    Size size = Previews.shrunk(frame.size());
    byte[] quick = Previews.rgb(frame, Kernels.QUICK_AREA, size);
    byte[] exact = Previews.rgb(frame, OpenCvKernel.AREA, size);
    assertThat(
            IntStream.range(0, quick.length)
                .map(at -> Math.abs((quick[at] & 0xff) - (exact[at] & 0xff)))
                .max()
                .orElseThrow())
        .isLessThan(2);
  }

  @Test
  void redWeighsAsInBt601() throws VideoException {
    assertThat(
            value("brightness", Frame.of(RgbImage.packed(new Size(1, 1), new byte[] {-1, 0, 0}))))
        .isEqualTo(76);
  }
}
