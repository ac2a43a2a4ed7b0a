package io.framemill.internal.tensor;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.framemill.spi.FloatImage;
import io.framemill.spi.Pixels;
import io.framemill.spi.Resize;
import io.framemill.spi.RgbImage;
import io.framemill.spi.Size;
import io.framemill.spi.Spec;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TensorWriterTest {
  private static final Size SIZE = new Size(1, 2);
  private static final RgbImage PICTURE =
      RgbImage.packed(SIZE, new byte[] {0, 51, (byte) 255, 1, 2, 3});

  private static ByteBuffer write(String format, Pixels picture, int left) {
    TensorFormat tensor = TensorFormat.of(Spec.parseWords(format));
    byte[] bytes = new byte[tensor.frameBytes(SIZE)];
    new TensorWriter(tensor, SIZE).write(picture, new Resize.Corner(0, left), bytes, 0);
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  @Test
  void laysOutCropsAndPads() {
    assertThat(write("layout=TCHW", PICTURE, 0).array()).containsExactly(0, 1, 51, 2, 255, 3);
    assertThat(write("", PICTURE, 1).array()).containsExactly(1, 2, 3, 0, 0, 0);
    assertThat(write("", PICTURE, -1).array()).containsExactly(0, 0, 0, 0, 51, 255);
  }

  @Test
  void floatsAreRoundedAndClampedOnlyForBytes() {
    FloatImage overshoot =
        new FloatImage(SIZE, FloatBuffer.wrap(new float[] {-3, 0.5f, 1.5f, 2.4f, 254.6f, 300}));
    assertThat(write("", overshoot, 0).array()).containsExactly(0, 0, 2, 2, 255, 255);
    assertThat(write("dtype=float32", overshoot, 0).asFloatBuffer()).isEqualTo(overshoot.data());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dtype=float16 layout=TCHW",
        "dtype=float16",
        "dtype=float32 layout=TCHW",
        "dtype=float32"
      })
  void normalisesEachChannelAndCanUndoThat(String type) {
    String format = type + " mean=0.5,0.2,0 std=0.5,1,0.25";
    TensorFormat tensor = TensorFormat.of(Spec.parseWords(format));
    for (Pixels picture :
        List.of(
            PICTURE, new FloatImage(SIZE, FloatBuffer.wrap(new float[] {0, 51, 255, 1, 2, 3})))) {
      ByteBuffer values = write(format, picture, 0);
      double[] firstPixel =
          IntStream.range(0, 3)
              .map(channel -> tensor.layout().index(SIZE, 0, 0, channel))
              .mapToDouble(
                  at ->
                      tensor.dtype() == Dtype.FLOAT16
                          ? Float16.toFloat(values.getShort(2 * at))
                          : values.getFloat(4 * at))
              .toArray();
      assertThat(firstPixel).containsExactly(new double[] {-1, 0, 4}, within(1e-6));
      assertThat(tensor.picture(values.array(), 0, SIZE).toBytes()).isEqualTo(PICTURE.toBytes());
    }
  }

  @Test
  void halvesRoundToTheNearestAndTiesToEven() {
    for (int half = 0; half < 0x7bff; half++) {
      float low = Float16.toFloat((short) half);
      float middle = (low + Float16.toFloat((short) (half + 1))) / 2;
      int[] rounded = {
        Float16.of(low),
        Float16.of(Math.nextDown(middle)),
        Float16.of(middle),
        Float16.of(Math.nextUp(middle)),
        Float16.of(-low) & 0xffff
      };
      assertThat(rounded)
          .isEqualTo(new int[] {half, half, half + half % 2, half + 1, half | 0x8000});
    }
    assertThat(new int[] {Float16.of(1), Float16.of(65504), Float16.of(65520), Float16.of(1e30f)})
        .containsExactly(0x3c00, 0x7bff, 0x7c00, 0x7c00);
  }

  @Test
  void aRowRoundsAsItsValuesDoOneByOne() {
    Random random = new Random(20261226);
    float[] row = new float[3 * 0x8000];
    for (int half = 0; half < 0x8000; half++) {
      row[3 * half] = (Float16.toFloat((short) half) + Float16.toFloat((short) (half + 1))) / 2;
      row[3 * half + 1] = -Math.nextUp(row[3 * half]);
      row[3 * half + 2] = Float.intBitsToFloat(random.nextInt());
    }
    byte[] tensor = new byte[2 * row.length];
    new HalfRow(row.length).writeInterleaved(row, tensor, 0);
    short[] expected = new short[row.length];
    IntStream.range(0, row.length).forEach(i -> expected[i] = Float16.of(row[i]));
    assertThat(ByteBuffer.wrap(tensor).order(LITTLE_ENDIAN).asShortBuffer())
        .isEqualTo(ShortBuffer.wrap(expected));
  }

  @Test
  void splitsChannelsAtAnyWidth() {
    for (int width = 1; width < 14; width++) {
      Size size = new Size(2, width);
      byte[] values = new byte[6 * width];
      new Random(width).nextBytes(values);
      TensorFormat format = TensorFormat.of(Spec.parseWords("layout=TCHW"));
      byte[] tensor = new byte[2 * values.length];
      new TensorWriter(format, size)
          .write(RgbImage.packed(size, values), new Resize.Corner(0, 0), tensor, 1);
      assertThat(format.picture(tensor, 1, size).toBytes()).isEqualTo(values);
    }
  }
}
