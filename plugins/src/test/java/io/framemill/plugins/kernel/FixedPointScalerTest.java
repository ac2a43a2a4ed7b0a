package io.framemill.plugins.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_CUBIC;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;

import io.framemill.plugins.Fixtures;
import io.framemill.plugins.ffmpeg.FfmpegDecoder;
import io.framemill.spi.DecodeOptions;
import io.framemill.spi.Frame;
import io.framemill.spi.Kernel;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Video;
import io.framemill.spi.VideoException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FixedPointScalerTest {
  private static final List<Kernel> KERNELS =
      List.of(
          OpenCvKernel.BILINEAR, OpenCvKernel.BICUBIC, PillowKernel.NEAREST, PillowKernel.LANCZOS);

  private final Random random = new Random(20261226);

  @ParameterizedTest
  @CsvSource({"BILINEAR, " + INTER_LINEAR, "BICUBIC, " + INTER_CUBIC})
  void givesOpenCvsOwnBytes(OpenCvKernel kernel, int interpolation) throws Exception {
    for (int round = 0; round < 600; round++) {
      int most = round % 100 == 0 ? 1300 : round % 3 == 0 ? 6 : 150;
      Size target = size(most);
      // Whole ratios give weights with few bits, and so the most sums that end in a half.
      Size source =
          round % 4 == 1
              ? new Size(
                  target.height() * random.nextInt(1, 4), target.width() * random.nextInt(1, 4))
              : size(most);
      Frame frame = noise(source, round % 5 == 0);
      Resize resize = round % 2 == 0 ? crop(kernel, target) : Resize.to(kernel, target);
      assertThat(view(kernel.open(resize), frame, resize))
          .as("%s by %s", source, resize)
          .isEqualTo(view(new OpenCvScaler(any -> interpolation, target), frame, resize));
    }
  }

  static Stream<Path> videos() {
    return Stream.of("sound", "one-size", "special")
        .flatMap(folder -> Fixtures.files("videos/" + folder).stream())
        .filter(
            file -> file.toString().matches(".*(h264|hevc|vp9|c83|turned|wide)[^/]*(mp4|webm)"));
  }

  @ParameterizedTest
  @MethodSource("videos")
  void aCropOfAPartlyConvertedFrameIsThatOfTheWholeFrame(Path file) throws Exception {
    for (Kernel kernel : KERNELS) {
      // A video of its own, so that no earlier conversion has left the right pixels behind.
      try (Video video = new FfmpegDecoder().open(Fixtures.source(file), DecodeOptions.DEFAULTS)) {
        Size target = size(random.nextBoolean() ? 12 : 90);
        Resize resize = crop(kernel, target);
        video.read(
            new int[] {0, video.info().frameCount() - 1},
            (index, frame) ->
                assertThat(view(kernel.open(resize), frame, resize))
                    .as("%s", resize)
                    .isEqualTo(view(kernel.open(target), Frame.of(frame.rgb()), resize)));
      }
    }
  }

  private Size size(int most) {
    return new Size(random.nextInt(1, most), random.nextInt(1, most));
  }

  private Frame noise(Size size, boolean extremes) {
    byte[] values = new byte[(int) (3 * size.area())];
    random.nextBytes(values);
    for (int i = 0; extremes && i < values.length; i++) {
      values[i] = (byte) (values[i] >> 7);
    }
    return Frame.of(RgbImage.packed(size, values));
  }

  /** Returns one view, which may reach over any edge. */
  private Resize crop(Kernel kernel, Size scaled) {
    Resize.Corner corner =
        new Resize.Corner(
            random.nextInt(-2, scaled.height() + 1), random.nextInt(-2, scaled.width() + 1));
    Size output =
        new Size(random.nextInt(1, scaled.height() + 1), random.nextInt(1, scaled.width() + 1));
    return new Resize(kernel, scaled, output, List.of(corner));
  }

  private static byte[] view(Kernel.Scaler opened, Frame frame, Resize resize)
      throws VideoException {
    try (Kernel.Scaler scaler = opened) {
      RgbImage scaled = (RgbImage) scaler.scale(frame);
      byte[] view = new byte[(int) (3 * resize.output().area())];
      for (int i = 0; i < view.length; i++) {
        int y = resize.views().get(0).top() + i / 3 / resize.output().width();
        int x = resize.views().get(0).left() + i / 3 % resize.output().width();
        if (y >= 0 && x >= 0 && y < scaled.size().height() && x < scaled.size().width()) {
          view[i] = (byte) scaled.get(y, x, i % 3);
        }
      }
      return view;
    }
  }
}
