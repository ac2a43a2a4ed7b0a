package io.framemill.plugins.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.bytedeco.ffmpeg.global.swscale.SWS_ACCURATE_RND;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BICUBIC;
import static org.bytedeco.ffmpeg.global.swscale.SWS_FULL_CHR_H_INT;

import io.framemill.plugins.picture.Orientation;
import io.framemill.spi.Frame;
import io.framemill.spi.RawPicture;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.VideoException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YuvViewsTest {
  private static final Size SOURCE = new Size(96, 128);
  private static final Size HALF = new Size(48, 64);
  private static final int ACCURATE = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
  private static final Resize.Corner ORIGIN = new Resize.Corner(0, 0);

  /** A frame that has only its raw picture, as one does between the steps of a staged job. */
  private record Raw(RawPicture picture) implements Frame {
    @Override
    public Size size() {
      return picture.size();
    }

    @Override
    public RgbImage rgb() {
      throw new AssertionError("it went through RGB");
    }

    @Override
    public Optional<RawPicture> raw() {
      return Optional.of(picture);
    }
  }

  /** Takes each value by its plane and by the sum of its pixel's row and column. */
  private static Frame frame(
      int matrix, boolean fullRange, int orientation, IntBinaryOperator values) {
    int area = (int) SOURCE.area();
    byte[] planes = new byte[3 * area];
    for (int at = 0; at < planes.length; at++) {
      planes[at] =
          (byte) values.applyAsInt(at / area, at % area / SOURCE.width() + at % SOURCE.width());
    }
    return new Raw(new RawPicture("yuv444p", SOURCE, matrix, fullRange, orientation, planes));
  }

  private static Optional<RawPicture> yuv(Frame frame, Size scaled, Resize.Corner corner, Size size)
      throws VideoException {
    try (SwscaleScaler scaler = new SwscaleScaler(SWS_BICUBIC, scaled)) {
      return scaler.yuv(frame, corner, size);
    }
  }

  private static int[] colour(Frame frame) throws VideoException {
    try (SwscaleScaler scaler = new SwscaleScaler(ACCURATE, SOURCE)) {
      RgbImage rgb = (RgbImage) scaler.scale(frame);
      return new int[] {rgb.get(9, 9, 0), rgb.get(9, 9, 1), rgb.get(9, 9, 2)};
    }
  }

  @ParameterizedTest
  @CsvSource({"1, false", "1, true", "2, false", "5, true", "6, false", "7, false", "9, false"})
  void coloursOfAnyMatrixAndRangeStayTheSame(int matrix, boolean fullRange) throws Exception {
    Random random = new Random(matrix);
    for (int round = 0; round < 30; round++) {
      int[] values = {random.nextInt(60, 200), random.nextInt(70, 190), random.nextInt(70, 190)};
      Frame source = frame(matrix, fullRange, 1, (plane, place) -> values[plane]);
      int[] got = colour(new Raw(yuv(source, SOURCE, ORIGIN, SOURCE).orElseThrow()));
      int[] wanted = colour(source);
      for (int channel = 0; channel < 3; channel++) {
        assertThat(got[channel]).as(Arrays.toString(values)).isCloseTo(wanted[channel], within(3));
      }
    }
  }

  /** On a slope of two levels a pixel, chroma that is a pixel out of place is two levels off. */
  @ParameterizedTest
  @CsvSource({"4, 6", "5, 6", "4, 7", "5, 7", "-4, -6", "-5, -7"})
  void lumaAndChromaStayInPlaceAtAnyCornerAndPaddingIsBlack(int top, int left) throws Exception {
    Size size = new Size(32, 32);
    byte[] planes =
        yuv(
                frame(6, false, 1, (plane, place) -> 16 + place),
                HALF,
                new Resize.Corner(top, left),
                size)
            .orElseThrow()
            .planes();
    int area = (int) size.area();
    int level = 17 + 2 * (top + 16 + left + 16);
    assertThat(planes[16 * 32 + 16] & 0xff).isCloseTo(level, within(1));
    assertThat(planes[area + 8 * 16 + 8] & 0xff).isCloseTo(level + 2, within(1));
    if (top < 0) {
      assertThat(new int[] {planes[0], planes[area] & 0xff}).containsExactly(16, 128);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void aViewOfATurnedFrameShowsWhatItDoesInRgb(int orientation) throws Exception {
    Frame frame =
        frame(
            6,
            false,
            orientation,
            (plane, place) -> plane == 2 ? 128 : plane == 1 ? 100 + place / 4 : 60 + place / 2);
    Size scaled = Orientation.ofExif(orientation).apply(HALF);
    Size size = new Size(20, 32);
    try (SwscaleScaler direct = new SwscaleScaler(ACCURATE, scaled);
        SwscaleScaler back = new SwscaleScaler(ACCURATE, size)) {
      RgbImage view =
          (RgbImage)
              back.scale(new Raw(direct.yuv(frame, new Resize.Corner(3, 8), size).orElseThrow()));
      RgbImage whole = (RgbImage) direct.scale(frame);
      for (int at = 0; at < 3 * size.area(); at++) {
        int y = at / 3 / size.width();
        int x = at / 3 % size.width();
        assertThat(view.get(y, x, at % 3)).isCloseTo(whole.get(y + 3, x + 8, at % 3), within(4));
      }
    }
  }

  @Test
  void aFrameOfRgbStaysInRgb() throws Exception {
    Frame rgb = Frame.of(RgbImage.packed(SOURCE, new byte[(int) (3 * SOURCE.area())]));
    assertThat(yuv(rgb, SOURCE, ORIGIN, SOURCE)).isEmpty();
  }
}
